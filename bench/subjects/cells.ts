// A small warm cell, from request to stored result, beside the same program on DSH's own runtime.
import { startStockRuntime } from '../../tests/dsh/rig/stock-runtime.ts'
import { Cellar } from '../support/cellar.ts'
import { ms, type Row, ratioTarget } from '../support/table.ts'
import { interleaved, timed } from '../support/timing.ts'

const OBJECTS = "const rows = Array.from({ length: 300_000 }, (_, id) => ({ id, name: 'row' + id }))"

export async function cells(binary: string): Promise<Row[]> {
  await using cellar = new Cellar(binary)
  await using stock = await startStockRuntime()
  await cellar.value({ session: 'large', code: OBJECTS })

  let count = 0
  const time = await interleaved(
    { rounds: 10, perTurn: 25 },
    {
      stock() {
        const n = count++
        return timed(() => stock.run(`const a = 1; return a + ${n}`), 1 + n)
      },
      small: () => cellar.timeSmallCell('small'),
      large: () => cellar.timeSmallCell('large'),
    },
  )
  const row = (Work: string, ours: number, timesFaster: number) => ({
    Work,
    Cellar: ms(ours),
    'Stock DSH': ms(time.stock),
    ...ratioTarget(ours / time.stock, 1 / timesFaster),
  })
  return [row('Small warm cell', time.small, 100), row('With 300,000 objects live', time.large, 50)]
}
