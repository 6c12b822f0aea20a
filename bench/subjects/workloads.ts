// Everyday data work beside QuickJS on wasmtime, with Node for reference.
//
// Cellar's times are whole stored cells through `cellar serve`. The peers' are evaluation alone.
import { constants, createContext, runInContext } from 'node:vm'
import { messageOf } from '../../dsh-plugin/src/errors.ts'
import { Cellar } from '../support/cellar.ts'
import { installQuickJs, startQuickJs } from '../support/quickjs.ts'
import { ms, type Row, ratioTarget, relative } from '../support/table.ts'
import { median, timed } from '../support/timing.ts'
import WORKLOADS from '../workloads.json' with { type: 'json' }

const ROUNDS = 3
/** These call no builtin, so they count only towards the mean. */
const INTERPRETER_ONLY = ['calls', 'arithmetic']

type Times = Record<'Cellar' | 'QuickJS' | 'Node', number>

export async function workloads(binary: string): Promise<Row[]> {
  installQuickJs()
  // A workload that fails is taken out of this map.
  const samples = new Map(WORKLOADS.map(({ name }) => [name, [] as Times[]]))
  for (let round = 0; round < ROUNDS; round++) await runRound(binary, samples)

  const medians = new Map([...samples].map(([name, times]) => [name, combine(times, median)]))
  const rows = WORKLOADS.map(({ name }) => {
    const times = medians.get(name)
    if (!times) return { Workload: name, Cellar: 'failed' }
    return row(name, times, INTERPRETER_ONLY.includes(name) ? undefined : 1)
  })
  const mean = combine([...medians.values()], geometricMean)
  const isWhole = medians.size === WORKLOADS.length
  return [...rows, isWhole ? row('Geometric mean', mean, 2) : row('Mean of the rest', mean, undefined)]
}

/** Later workloads use the variables of earlier ones, so each round starts every engine afresh. */
async function runRound(binary: string, samples: Map<string, Times[]>): Promise<void> {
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
  for (const { name, code, value } of WORKLOADS) {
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

function row(Workload: string, times: Times, highestRatio: number | undefined): Row {
  const ratio = times.Cellar / times.QuickJS
  return {
    Workload,
    Cellar: ms(times.Cellar),
    Node: ms(times.Node),
    'Ratio to Node': relative(times.Cellar / times.Node),
    QuickJS: ms(times.QuickJS),
    ...(highestRatio ? ratioTarget(ratio, highestRatio) : { Ratio: relative(ratio) }),
  }
}
