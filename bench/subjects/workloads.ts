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
  const rounds: Map<string, Times>[] = []
  while (rounds.length < ROUNDS) rounds.push(await runRound(binary))

  const results = WORKLOADS.map(({ name }) => {
    const samples = rounds.flatMap((round) => round.get(name) ?? [])
    return { name, times: combine(samples, median) }
  })
  const mean = combine(
    results.map(({ times }) => times),
    geometricMean,
  )
  return [
    ...results.map(({ name, times }) => row(name, times, INTERPRETER_ONLY.includes(name) ? undefined : 1)),
    row('Geometric mean', mean, 2),
  ]
}

/** Later workloads use the variables of earlier ones, so each round starts every engine afresh. */
async function runRound(binary: string): Promise<Map<string, Times>> {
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
  const round = new Map<string, Times>()
  for (const { name, code, value } of WORKLOADS) {
    try {
      round.set(name, await measure(code, value))
    } catch (error) {
      throw new Error(`${name}: ${messageOf(error)}`)
    }
  }
  return round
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
