// Validates every JavaScript, TypeScript, JSON and YAML file under a folder, and compares the editor's
// verdicts with those of other parsers. With `--damage`, each file first loses one punctuation mark.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { crc32 } from 'node:zlib'
import { Cellar } from '../../bench/support/cellar.ts'
import { printTable } from '../../bench/support/table.ts'
import { messageOf } from '../../dsh-plugin/src/errors.ts'
import { PEERS } from './syntax-peers.ts'

const EXCERPT_CHARS = 60

/** The same text always loses the same mark. */
function damaged(text: string): { content: string; where: string } {
  const marks = /[()[\]{},:='"`]/g
  marks.lastIndex = crc32(text) % (text.length || 1)
  const at = (marks.exec(text) ?? marks.exec(text))?.index ?? text.length
  const excerpt = `${text.slice(Math.max(0, at - EXCERPT_CHARS), at)}«${text.charAt(at)}»${text.slice(at + 1, at + EXCERPT_CHARS)}`
  return { content: text.slice(0, at) + text.slice(at + 1), where: ` without ${JSON.stringify(excerpt)}` }
}

async function errorIn(
  cellar: Cellar,
  path: string,
  content: string | undefined,
): Promise<string | undefined> {
  try {
    const { ok, errors } = await cellar.client.request('code', { step: 'validate', path, content })
    const [first] = errors ?? []
    return ok ? undefined : `${first?.line}:${first?.column} ${first?.message}`
  } catch (error) {
    return `not checked: ${messageOf(error)}`
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { damage: { type: 'boolean' } },
})
const [binary, folder] = positionals.map((path) => resolve(process.env.INIT_CWD ?? '.', path))
if (!binary || !folder || ![binary, folder].every(existsSync)) {
  console.error('usage: npm run syntax -- <cellar binary> <folder> [--damage]')
  process.exit(2)
}

const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map(({ parentPath, name }) => join(parentPath, name))
  .sort()
await using cellar = new Cellar(binary)
const rows = []
for (const peer of PEERS) {
  const counts = { 'Both accept': 0, 'Both refuse': 0, 'Only Cellar refuses': 0, 'Only Cellar accepts': 0 }
  const files = paths.filter((path) => peer.files.test(path))
  for (const path of files) {
    const text = new TextDecoder().decode(readFileSync(path))
    const { content, where = '' } = values.damage ? damaged(text) : {}
    const asked = errorIn(cellar, path, content)
    const theirs = peer.errorIn(content ?? text, path)
    const ours = await asked
    if (Boolean(ours) === Boolean(theirs)) {
      counts[ours ? 'Both refuse' : 'Both accept']++
      continue
    }
    const verdict = ours ? 'Only Cellar refuses' : 'Only Cellar accepts'
    counts[verdict]++
    console.log(`${verdict} ${path}${where}: ${ours ?? theirs}`)
    process.exitCode = 1
  }
  const cells = Object.entries({ Files: files.length, ...counts }).map(([key, n]) => [key, String(n)])
  rows.push({ Kind: peer.kind, ...Object.fromEntries(cells) })
}
printTable(rows)
