// Everyday file, hashing and command work, beside the Node that runs this.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Cellar } from '../support/cellar.ts'
import { mb, ms, type Row, ratioTarget, target } from '../support/table.ts'
import { interleaved } from '../support/timing.ts'

const FOLDERS = 100
const FILES_EACH = 20
const FILE_BYTES = 1000
const HASHED_BYTES = 100e6
const STREAMED_BYTES = 1e9
const COMMANDS = 20
const MEMORY_TARGET = 200e6

const PRELUDE = `
  const fs = require('node:fs'), path = require('node:path'), crypto = require('node:crypto')
  const { execFileSync } = require('node:child_process')`

/** Each is the body of a function of `root`, with the answer that it must give. */
const WORK: Record<string, [body: string, expected: () => unknown]> = {
  'Read 2,000 small files': [
    `let total = 0
    for (let folder = 0; folder < ${FOLDERS}; folder++)
      for (let file = 0; file < ${FILES_EACH}; file++)
        total += fs.readFileSync(root + '/tree/' + folder + '/' + file, 'utf8').length
    return total`,
    () => FOLDERS * FILES_EACH * FILE_BYTES,
  ],
  'Walk a tree of 2,000 files, with their sizes': [
    `const walk = (folder) => {
      let total = 0
      for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
        const name = path.join(folder, entry.name)
        total += entry.isDirectory() ? walk(name) : fs.statSync(name).size
      }
      return total
    }
    return walk(root + '/tree')`,
    () => FOLDERS * FILES_EACH * FILE_BYTES,
  ],
  'Read and hash a 100 MB file': [
    `return crypto.createHash('sha256').update(fs.readFileSync(root + '/hashed')).digest('hex')`,
    () => createHash('sha256').update(Buffer.alloc(HASHED_BYTES, 'cellar')).digest('hex'),
  ],
  [`Run a command ${COMMANDS} times`]: [
    `let text = ''
    for (let count = 0; count < ${COMMANDS}; count++) text += execFileSync('echo', ['a'], { encoding: 'utf8' })
    return text`,
    () => 'a\n'.repeat(COMMANDS),
  ],
}

function makeFiles(root: string): void {
  for (let folder = 0; folder < FOLDERS; folder++) {
    fs.mkdirSync(join(root, `tree/${folder}`), { recursive: true })
    for (let file = 0; file < FILES_EACH; file++)
      fs.writeFileSync(join(root, `tree/${folder}/${file}`), 'x'.repeat(FILE_BYTES))
  }
  fs.writeFileSync(join(root, 'hashed'), Buffer.alloc(HASHED_BYTES, 'cellar'))
  fs.writeFileSync(join(root, 'streamed'), '')
  fs.truncateSync(join(root, 'streamed'), STREAMED_BYTES)
}

async function compare(
  binary: string,
  root: string,
  name: string,
  body: string,
  expected: unknown,
): Promise<Row> {
  // Both sides time themselves, which leaves out starting and storing the cell.
  const source = `(require, root) => { ${PRELUDE}
    const start = performance.now(), value = (() => { ${body} })()
    return [performance.now() - start, value] }`
  const checked = (result: unknown) => {
    const [time, value] = result as [number, unknown]
    assert.deepEqual(value, expected)
    return time
  }
  await using cellar = new Cellar(binary)
  const inNode = new Function(`return ${source}`)()
  await cellar.value({ session: 'node', cwd: root, code: `const work = ${source}` })
  const cell = { session: 'node', cwd: root, code: `work(require, ${JSON.stringify(root)})` }
  const time = await interleaved(
    { rounds: 11 },
    {
      node: async () => checked(inNode(createRequire(import.meta.url), root)),
      cellar: async () => checked(await cellar.value(cell)),
    },
  )
  return {
    Work: name,
    Cellar: ms(time.cellar),
    Node: ms(time.node),
    ...ratioTarget(time.cellar / time.node, 1.5),
  }
}

async function streaming(binary: string, root: string): Promise<Row> {
  const Work = 'Peak memory of the server while streaming a 1 GB file'
  if (process.platform !== 'linux') return { Work, Cellar: 'measured on Linux only' }
  await using cellar = new Cellar(binary)
  const code = `let total = 0
    for await (const chunk of require('node:fs').createReadStream('streamed')) total += chunk.length
    total`
  assert.equal(await cellar.value({ session: 'stream', cwd: root, code }), STREAMED_BYTES)
  const status = fs.readFileSync(`/proc/${cellar.client.pid}/status`, 'utf8')
  const peak = Number(/^VmHWM:\s+(\d+) kB/m.exec(status)?.[1]) * 1024
  return { Work, Cellar: mb(peak), ...target(mb(MEMORY_TARGET), peak <= MEMORY_TARGET) }
}

export async function node(binary: string): Promise<Row[]> {
  const root = fs.mkdtempSync(join(tmpdir(), 'cellar-bench-files-'))
  try {
    makeFiles(root)
    const rows = []
    for (const [name, [body, expected]] of Object.entries(WORK))
      rows.push(await compare(binary, root, name, body, expected()))
    return [...rows, await streaming(binary, root)]
  } finally {
    fs.rmSync(root, { recursive: true, force: true })
  }
}
