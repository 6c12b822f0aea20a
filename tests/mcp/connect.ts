import { fileURLToPath } from 'node:url'
import { built, type Scratch } from '../common/scratch.ts'
import { McpClient } from './client.ts'

/** Starts `cellar mcp` in the scratch folder, until the test ends. */
export function connect(scratch: Scratch, ...args: string[]): Promise<McpClient> {
  return connectUnder({}, scratch, ...args)
}

/** The same, with these variables in Cellar's environment. */
export async function connectUnder(
  variables: Record<string, string>,
  scratch: Scratch,
  ...args: string[]
): Promise<McpClient> {
  const client = await McpClient.start({
    command: built('CELLAR_BINARY'),
    args: ['mcp', ...args],
    cwd: scratch.path,
    env: { CELLAR_HOME: scratch.home, ...variables },
  })
  scratch.defer(() => client.sdk.close())
  return client
}

export function connectWith(scratch: Scratch, mcpServers: object, ...args: string[]): Promise<McpClient> {
  return connect(scratch, ...serversOption(scratch, mcpServers), ...args)
}

export function serversOption(scratch: Scratch, mcpServers: object): string[] {
  return ['--servers', scratch.write('servers.json', JSON.stringify({ mcpServers }))]
}

export const json = async (client: McpClient, code: string) => JSON.parse(await client.run(code))
export const failureOf = (client: McpClient, call: string) => client.run(`await tools.${call}.catch(String)`)

function nodeServer(specifier: string, ...args: string[]) {
  return { command: process.execPath, args: [fileURLToPath(import.meta.resolve(specifier)), ...args] }
}

export const REFERENCE_SERVER = nodeServer('@modelcontextprotocol/server-everything/dist/index.js')

/** The entry for scripted-server.ts, offering these tools. */
export function scriptedServer(...tools: string[]) {
  return nodeServer('./scripted-server.ts', ...tools)
}
