// Large inputs, each at two sizes: ten times the input should cost about ten times as much, or less.
//
// Every sample has a new server and store, and includes storing.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Json } from '../../dsh-plugin/src/cellar/protocol.ts'
import { Cellar } from '../support/cellar.ts'
import { mb, ms, type Row, target } from '../support/table.ts'
import { median, timed } from '../support/timing.ts'

const ROUNDS = 3
/** Ten, with room for caches and a busy machine. */
const HIGHEST_GROWTH = 15
const session = 'large'

interface Job {
  /** The smaller size, and what it counts. */
  size: [number, string]
  /** Sets the work up, and gives the milliseconds that it takes. */
  time(cellar: Cellar, size: number): Promise<number>
}

const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, i) => make(i))

function timeToolCalls(cellar: Cellar, code: string, answer: (args: Json) => Json, expected: unknown) {
  const hooks = { callTool: async (_: string, args: Json) => answer(args) }
  return timed(() => cellar.value({ session, code, tools: [{ name: 'get' }] }, hooks), expected)
}

function fillHeap(cellar: Cellar, objects: number): Promise<unknown> {
  const code = `const rows = Array.from({ length: ${objects} }, (_, id) => ({ id, name: 'row' + id }))`
  return cellar.value({ session, code })
}

async function timeSnapshot(cellar: Cellar, objects: number, step: 'export' | 'import'): Promise<number> {
  await fillHeap(cellar, objects)
  await cellar.client.stop()
  const file = join(cellar.home, 'rows.snap')
  const exporting = await timed(() => void cellar.command('session', 'export', session, file), undefined)
  const importing = await timed(() => void cellar.command('session', 'import', 'copy', file), undefined)
  await timed(() => cellar.command('run', '--session', 'copy', '-e', 'rows.at(-1).name'), `row${objects - 1}`)
  return step === 'export' ? exporting : importing
}

/** A package of ES modules of about 2 KB each, all of which its index imports. */
function writePackage(project: string, modules: number): void {
  const folder = join(project, 'node_modules/many')
  mkdirSync(folder, { recursive: true })
  const write = (name: string, lines: string[]) => writeFileSync(join(folder, name), lines.join('\n'))
  write('package.json', ['{ "type": "module", "exports": "./index.js" }'])
  write(
    'index.js',
    times(modules, (m) => `export * as part${m} from './part${m}.js'`),
  )
  for (let m = 0; m < modules; m++)
    write(
      `part${m}.js`,
      times(20, (n) => `export ${definition(m * 20 + n)}`),
    )
}

/** 100 bytes of source. */
function definition(n: number): string {
  return `function f${n}(rows) { return rows.filter((row) => row.id > ${n}).map(({ name }) => name) }`.padEnd(
    99,
  )
}

const JOBS: Record<string, Job> = {
  'A tool result of text': {
    size: [1, 'MB'],
    time(cellar, size) {
      const text = 'a line of a "log"…\n'.repeat((size * 1e6) / 20)
      return timeToolCalls(cellar, 'const text = await tools.get(); text.length', () => text, text.length)
    },
  },
  'A tool result of records': {
    size: [1, 'MB'],
    time(cellar, size) {
      const rows = times(size * 10_000, (id) => ({
        id,
        title: `Title ${id}`.padEnd(50),
        open: true,
        tags: ['a', 'b'],
      }))
      return timeToolCalls(cellar, 'const rows = await tools.get(); rows.length', () => rows, rows.length)
    },
  },
  'A cell of data': {
    size: [100, 'KB'],
    time(cellar, size) {
      const rows = times(size * 20, (id) => ({ id, name: `row ${id}`.padEnd(27) }))
      const code = `const rows = ${JSON.stringify(rows)}; rows.length`
      return timed(() => cellar.value({ session, code }), rows.length)
    },
  },
  'A cell of functions': {
    size: [100, 'KB'],
    time(cellar, size) {
      const code = `${times(size * 10, definition).join('\n')}\nf0([{ id: 1, name: 'a' }])`
      return timed(() => cellar.value({ session, code }), ['a'])
    },
  },
  'Tool calls at once': {
    size: [1000, 'calls'],
    time(cellar, size) {
      const code = `(await Promise.all(Array.from({ length: ${size} }, (_, n) => tools.get({ n })))).at(-1).n`
      return timeToolCalls(cellar, code, (args) => args, size - 1)
    },
  },
  "A package's first import": {
    size: [100, 'modules'],
    time(cellar, size) {
      const cwd = join(cellar.home, 'project')
      writePackage(cwd, size)
      return timed(
        () => cellar.value({ session, cwd, code: "Object.keys(await import('many')).length" }),
        size,
      )
    },
  },
  'Fork, and run a cell there': {
    size: [100_000, 'objects'],
    async time(cellar, size) {
      await fillHeap(cellar, size)
      return timed(async () => {
        await cellar.client.request('fork', { session, to: 'fork' })
        return cellar.value({ session: 'fork', code: 'rows.length' })
      }, size)
    },
  },
  'Undo a change to every object': {
    size: [100_000, 'objects'],
    async time(cellar, size) {
      await fillHeap(cellar, size)
      await cellar.value({ session, code: 'for (const row of rows) row.id = -1' })
      return timed(async () => {
        await cellar.client.request('undo', { session })
        return cellar.value({ session, code: 'rows.at(-1).id' })
      }, size - 1)
    },
  },
  Export: { size: [100_000, 'objects'], time: (cellar, size) => timeSnapshot(cellar, size, 'export') },
  Import: { size: [100_000, 'objects'], time: (cellar, size) => timeSnapshot(cellar, size, 'import') },
}

export async function large(binary: string): Promise<Row[]> {
  const rows: Row[] = []
  for (const [Work, job] of Object.entries(JOBS)) {
    const [size, unit] = job.size
    const [small, big] = [await measure(binary, job, size), await measure(binary, job, 10 * size)]
    const growth = big.time / small.time
    rows.push({
      Work,
      Size: `${size.toLocaleString('en-US')} ${unit}`,
      Time: ms(small.time),
      'At 10 times the size': ms(big.time),
      "The server's peak memory": small.peak && big.peak ? `${mb(small.peak)}, ${mb(big.peak)}` : '',
      Growth: `${growth.toFixed(1)}x`,
      ...target(`${HIGHEST_GROWTH}x`, growth <= HIGHEST_GROWTH),
    })
  }
  return rows
}

async function measure(binary: string, job: Job, size: number) {
  const samples: number[] = []
  let peak: number | undefined
  for (let round = 0; round < ROUNDS; round++) {
    await using cellar = new Cellar(binary)
    await cellar.timeSmallCell(session)
    samples.push(await job.time(cellar, size))
    peak = cellar.peakMemory
  }
  return { time: median(samples), peak }
}
