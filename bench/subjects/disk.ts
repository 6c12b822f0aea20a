// What a long session costs: its room on disk, and whether its cells slow down.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { Cellar } from '../support/cellar.ts'
import { mb, ms, type Row, relative, target } from '../support/table.ts'
import { interleaved } from '../support/timing.ts'

export async function disk(binary: string): Promise<Row[]> {
  await using cellar = new Cellar(binary)
  const times: number[] = []
  while (times.length < 10_000) times.push(await cellar.timeSmallCell('long'))
  const bytes = bytesUnder(join(cellar.home, 'sessions'))

  // The round that warms up is the young session's first ten cells.
  const { early, late } = await interleaved(
    { rounds: 20, perTurn: 10 },
    { early: () => cellar.timeSmallCell('young'), late: () => cellar.timeSmallCell('long') },
  )
  return [
    { Work: 'Disk after 10,000 small cells', Cellar: mb(bytes), ...target('under 20 MB', bytes < 20e6) },
    { Work: 'Cells 11 to 210', Cellar: ms(early) },
    {
      Work: 'Cells 10,011 to 10,210, in turns with those',
      Cellar: `${ms(late)} (${relative(late / early)})`,
    },
    { Work: 'Slowest cell after the first', Cellar: ms(Math.max(...times.slice(1))) },
  ]
}

function bytesUnder(folder: string): number {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => statSync(join(folder, name), { throwIfNoEntry: false }))
    .reduce((sum, entry) => sum + (entry?.isFile() ? entry.size : 0), 0)
}
