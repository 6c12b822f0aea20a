// One command from start to exit, with and without a large stored heap, beside `node -e 1`.
import { execFileSync } from 'node:child_process'
import { Cellar } from '../support/cellar.ts'
import { ms, type Row, ratioTarget } from '../support/table.ts'
import { interleaved, timed } from '../support/timing.ts'

const HEAP_OF_100_MB = `
  const pages = Array.from({ length: 100_000 }, (_, id) => ({ id, text: String(id).padEnd(1000, ' word') }))`

export async function startup(binary: string): Promise<Row[]> {
  await using cellar = new Cellar(binary)
  const run = (args: string[], output: string) => timed(() => cellar.command('run', ...args), output)

  await cellar.value({ session: 'large', code: HEAP_OF_100_MB })
  await cellar.client.stop()
  const time = await interleaved(
    { rounds: 31 },
    {
      node: () => timed(() => execFileSync(process.execPath, ['-e', '1'], { encoding: 'utf8' }), ''),
      fresh: () => run(['-e', '1'], '1'),
      stored: () => run(['--session', 'large', '-e', '1'], '1'),
    },
  )
  await run(['--session', 'large', '-e', 'pages.at(-1).text.length'], '1000')

  const row = (Work: string, ours: number) => ({ Work, Cellar: ms(ours), 'node -e 1': ms(time.node) })
  return [
    { ...row('cellar run -e 1', time.fresh), ...ratioTarget(time.fresh / time.node, 1 / 5) },
    { ...row('With --session, on a 100 MB heap', time.stored), ...ratioTarget(time.stored / time.node, 1) },
  ]
}
