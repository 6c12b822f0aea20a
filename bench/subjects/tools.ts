// One tool call's round trip inside a running cell, beside DSH's own runtime.
import assert from 'node:assert/strict'
import type { Json } from '../../dsh-plugin/src/cellar/protocol.ts'
import { startStockRuntime } from '../../tests/dsh/rig/stock-runtime.ts'
import { Cellar } from '../support/cellar.ts'
import { ms, type Row, ratioTarget } from '../support/table.ts'
import { interleaved } from '../support/timing.ts'

const WARM_UP_CALLS = 500
const CALLS = 2000
const CELL = `
  let total = 0
  for (let i = 0; i < ${WARM_UP_CALLS}; i++) await tools.echo({ a: 1 })
  for (let i = 0; i < ${CALLS}; i++) total += (await tools.echo({ a: 1 })).a
  return total`

export async function tools(binary: string): Promise<Row[]> {
  // Both are timed from the tool's side, by one clock, which leaves out the cost of starting a cell.
  let arrivals: number[] = []
  const echo = async (args: unknown) => {
    arrivals.push(performance.now())
    return args as Json
  }
  const roundTrip = async (runCell: () => Promise<unknown>) => {
    arrivals = []
    assert.equal(await runCell(), CALLS)
    return (Number(arrivals.at(-1)) - Number(arrivals.at(-1 - CALLS))) / CALLS
  }

  await using cellar = new Cellar(binary)
  await using stock = await startStockRuntime({ echo })
  const params = { session: 'tools', code: CELL, tools: [{ name: 'echo' }] }
  const time = await interleaved(
    { rounds: 11 },
    {
      stock: () => roundTrip(() => stock.run(CELL)),
      cellar: () => roundTrip(() => cellar.value(params, { callTool: (_name, args) => echo(args) })),
    },
  )
  return [
    {
      Work: 'Tool round trip',
      Cellar: ms(time.cellar),
      'Stock DSH': ms(time.stock),
      ...ratioTarget(time.cellar / time.stock, 1),
    },
  ]
}
