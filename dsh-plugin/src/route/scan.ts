// Lists the skills, MCP servers and tools that the profile's plugins bring.
//
// DSH does not record which plugin registered what, so this reads their packages. It runs none of their code.
import { readdir, readFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Scan, ScannedPlugin } from '../api.ts'
import type { Tool } from '../cellar/protocol.ts'
import { messageOf } from '../errors.ts'
import { isObject } from '../json.ts'
import { parseYaml } from '../yaml.ts'

const MCP_CLIENT = '@deepseek-ai/dsh-mcp-client'
const MCP_FILE = /^\.?mcp\.json$/
const CODE_FILE = /\.[cm]?js$/
const FRONT_MATTER = /^\uFEFF?---\r?\n(.*?)\r?\n---/s
/** A description may be built from pieces, so only the words that open it are looked for. */
const OPENING_WORDS = /^[^'"`\\\n]{0,16}/
const MAX_DEPTH = 6

type Fields = Record<string, unknown>

export async function scanPlugins(profile: string, tools: Tool[]): Promise<Scan> {
  const { dependencies } = await readJson(join(profile, 'package.json'))
  const scan: Scan = { plugins: [], problems: [] }
  for (const name of Object.keys(dependencies ?? {}).sort()) {
    // One bad file hides nothing else.
    const attempt: Attempt = (file, read) =>
      read(file).catch((error) => {
        scan.problems.push(`${file}: ${messageOf(error)}`)
        return []
      })
    const brought = await scanPackage(join(profile, 'node_modules', name), tools, attempt)
    if (Object.values(brought).some((list) => list.length > 0)) scan.plugins.push({ name, ...brought })
  }
  return scan
}

type Attempt = <T>(file: string, read: (file: string) => Promise<T[]>) => Promise<T[]>

async function scanPackage(
  folder: string,
  tools: Tool[],
  attempt: Attempt,
): Promise<Omit<ScannedPlugin, 'name'>> {
  const files = await attempt(folder, filesUnder)
  const fromEach = async <T>(pattern: RegExp, read: (file: string) => Promise<T[]>) => {
    const matching = files.filter((file) => pattern.test(basename(file)))
    const found: T[] = []
    for (const file of matching) found.push(...(await attempt(file, read)))
    return found
  }
  const rows = await attempt(join(folder, 'package.json'), insertedRows)
  const mcpServers = [
    ...rows.flatMap(({ name, config }) =>
      name === MCP_CLIENT && isObject(config) ? [serverOf(config.serverName, config)] : [],
    ),
    ...(await fromEach(MCP_FILE, serversIn)),
  ]
  const own = await fromEach(CODE_FILE, (file) => toolsDefinedIn(file, tools))
  const groups = [
    {
      name: String(rows.find(({ name }) => name !== MCP_CLIENT)?.id ?? basename(folder)),
      tools: [...new Set(own)].sort(),
    },
    ...mcpServers.map(({ name }) => ({
      name: `mcp__${name}`,
      tools: tools.map((tool) => tool.name).filter((tool) => tool.startsWith(`mcp__${name}__`)),
    })),
  ]
  return {
    skills: await fromEach(/^SKILL\.md$/, skillIn),
    mcpServers,
    toolGroups: groups.filter((group) => group.tools.length > 0),
  }
}

async function filesUnder(folder: string, depth = 0): Promise<string[]> {
  const files: string[] = []
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name)
    const isOwnFolder = entry.isDirectory() && !['node_modules', '.git'].includes(entry.name)
    if (entry.isFile()) files.push(path)
    else if (isOwnFolder && depth < MAX_DEPTH) files.push(...(await filesUnder(path, depth + 1)))
  }
  return files.sort()
}

/** The rows that the package adds to the profile. */
async function insertedRows(manifestFile: string): Promise<Fields[]> {
  const manifest: { dsh?: { bundle?: { patch?: string } } } = await readJson(manifestFile)
  const patch = manifest.dsh?.bundle?.patch
  if (!patch) return []
  const withChildren = (rows: unknown): Fields[] =>
    objectsIn(rows).flatMap((row) => (row.group ? withChildren(row.config) : [row]))
  const patches = await parseYaml(await readFile(join(dirname(manifestFile), patch), 'utf8'))
  return objectsIn(patches).flatMap(({ insert }) => withChildren(insert))
}

async function serversIn(file: string): Promise<ScannedPlugin['mcpServers']> {
  const { mcpServers } = await readJson(file)
  return Object.entries(mcpServers ?? {}).flatMap(([name, server]) =>
    isObject(server) ? [serverOf(name, server)] : [],
  )
}

/** Arguments, headers and the rest of a URL are left out, since they often hold credentials. */
function serverOf(
  name: unknown,
  { transport, type, command, url }: Fields,
): ScannedPlugin['mcpServers'][number] {
  const isRemote = url !== undefined
  const [program = ''] = String(command ?? '').split(/\s+-/, 1)
  return {
    name: String(name),
    transport: String(transport ?? type ?? (isRemote ? 'streamable-http' : 'stdio')),
    target: isRemote ? (URL.parse(String(url))?.origin ?? '') : program,
  }
}

async function skillIn(file: string): Promise<ScannedPlugin['skills']> {
  const head = await parseYaml(FRONT_MATTER.exec(await readFile(file, 'utf8'))?.[1] ?? '')
  const { name = basename(dirname(file)), description = '' } = isObject(head) ? head : {}
  return [{ name: String(name), description: String(description) }]
}

/** A file that only calls a tool has its name, but not its description. */
async function toolsDefinedIn(file: string, tools: Tool[]): Promise<string[]> {
  const code = (await readFile(file, 'utf8')).replaceAll(/\\u([\da-f]{4})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  )
  const isDefined = ({ name, description = '' }: Tool) =>
    [...`'"\``].some((quote) => code.includes(quote + name + quote)) &&
    code.includes(OPENING_WORDS.exec(description)?.[0] ?? '')
  return tools.filter(isDefined).map(({ name }) => name)
}

function objectsIn(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isObject) : []
}

async function readJson(file: string): Promise<Fields> {
  return JSON.parse(await readFile(file, 'utf8'))
}
