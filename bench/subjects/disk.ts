// What a long session costs: its room on disk, and whether its cells slow down.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { Cellar } from '../support/cellar.ts'
import { mb, ms, type Row, relative, target } from '../support/table.ts'
import { median } from '../support/timing.ts'

export async function disk(binary: string): Promise<Row[]> {
  await using cellar = new Cellar(binary)
  const times: number[] = []
  while (times.length < 10_000) times.push(await cellar.timeSmallCell('long'))
  const bytes = bytesUnder(join(cellar.home, 'sessions'))

  const [early, late] = [median(times.slice(9, 109)), median(times.slice(-100))]
  return [
    { Work: 'Disk after 10,000 small cells', Cellar: mb(bytes), ...target('under 20 MB', bytes < 20e6) },
    { Work: 'Cells 10 to 109', Cellar: ms(early) },
    { Work: 'Cells 9,901 to 10,000', Cellar: `${ms(late)} (${relative(late / early)})` },
    { Work: 'Slowest cell after the first', Cellar: ms(Math.max(...times.slice(1))) },
  ]
}

function bytesUnder(folder: string): number {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => statSync(join(folder, name), { throwIfNoEntry: false }))
    .reduce((sum, entry) => sum + (entry?.isFile() ? entry.size : 0), 0)
}
