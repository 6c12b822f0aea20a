// Everyday data work beside QuickJS on wasmtime, with Node for reference.
//
// Cellar's times are whole stored cells through `cellar serve`. The peers' are evaluation alone.
import { constants, createContext, runInContext } from 'node:vm'
import { messageOf } from '../../dsh-plugin/src/errors.ts'
import { Cellar } from '../support/cellar.ts'
import { installQuickJs, startQuickJs } from '../support/quickjs.ts'
import { ms, type Row, ratioTarget, relative } from '../support/table.ts'
import { median, timed } from '../support/timing.ts'
import PROFILED from '../workloads.json' with { type: 'json' }
import HELD_OUT from '../workloads-held-out.json' with { type: 'json' }

const ROUNDS = 3
/** The highest ratios to QuickJS's time that meet the targets. */
const HIGHEST_MEAN = 1 / 2
const HIGHEST_SINGLE = 2

/** A promise that the code ends in is awaited. */
type Workload = { name: string; code: string; value: unknown }
type Times = Record<'Cellar' | 'QuickJS' | 'Node', number>

export async function workloads(binary: string): Promise<Row[]> {
  installQuickJs()
  const profiled = await measureSuite(binary, PROFILED)
  const heldOut = await measureSuite(binary, HELD_OUT)
  // The held-out suite shows whether gains carry over to other code, so its rows name no workload to tune to.
  const ranked = [...heldOut.values()].sort((a, b) => ratioOf(a) - ratioOf(b))
  return [
    ...PROFILED.map(({ name }) => row(name, profiled.get(name), HIGHEST_SINGLE)),
    meanRow('Geometric mean', profiled, PROFILED),
    row('Held out: best', ranked.at(0), HIGHEST_SINGLE),
    row('Held out: worst', ranked.at(-1), HIGHEST_SINGLE),
    meanRow('Held out: geometric mean', heldOut, HELD_OUT),
  ]
}

/** The median times of each workload that did not fail. */
async function measureSuite(binary: string, suite: Workload[]): Promise<Map<string, Times>> {
  const samples = new Map(suite.map(({ name }) => [name, [] as Times[]]))
  for (let round = 0; round < ROUNDS; round++) await runRound(binary, suite, samples)
  return new Map([...samples].map(([name, times]) => [name, combine(times, median)]))
}

/** Later workloads use the variables of earlier ones, so each round starts every engine afresh. */
async function runRound(binary: string, suite: Workload[], samples: Map<string, Times[]>): Promise<void> {
  await using cellar = new Cellar(binary)
  using quickJs = startQuickJs()
  // A contextified global object would slow Node's access to top-level names.
  const node = createContext(constants.DONT_CONTEXTIFY)
  const measure = async (code: string, value: unknown): Promise<Times> => ({
    Cellar: await timed(() => cellar.value({ session: 'workloads', code }), value),
    QuickJS: await quickJs.time(code, value),
    Node: await timed(() => runInContext(code, node), value),
  })

  await measure('1', 1)
  for (const { name, code, value } of suite) {
    try {
      samples.get(name)?.push(await measure(code, value))
    } catch (error) {
      console.error(`${name} failed: ${messageOf(error)}`)
      process.exitCode = 1
      samples.delete(name)
    }
  }
}

function combine(samples: Times[], average: (values: number[]) => number): Times {
  const of = (engine: keyof Times) => average(samples.map((times) => times[engine]))
  return { Cellar: of('Cellar'), QuickJS: of('QuickJS'), Node: of('Node') }
}

function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length)
}

function ratioOf(times: Times): number {
  return times.Cellar / times.QuickJS
}

function meanRow(title: string, medians: Map<string, Times>, suite: Workload[]): Row {
  const isWhole = medians.size === suite.length
  return row(title, isWhole ? combine([...medians.values()], geometricMean) : undefined, HIGHEST_MEAN)
}

function row(Workload: string, times: Times | undefined, highestRatio: number): Row {
  if (!times) return { Workload, Cellar: 'failed' }
  return {
    Workload,
    Cellar: ms(times.Cellar),
    Node: ms(times.Node),
    'Ratio to Node': relative(times.Cellar / times.Node),
    QuickJS: ms(times.QuickJS),
    ...ratioTarget(ratioOf(times), highestRatio),
  }
}
