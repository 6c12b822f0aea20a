// The memory that one more small live session costs the server.
import { readFileSync } from 'node:fs'
import { Cellar } from '../support/cellar.ts'
import { mb, type Row, target } from '../support/table.ts'

const SESSIONS = 200
const CELLS_EACH = 3
const WORK = `Memory for each of ${SESSIONS} small live sessions`

export async function memory(binary: string): Promise<Row[]> {
  if (process.platform !== 'linux') return [{ Work: WORK, Cellar: 'measured on Linux only' }]
  await using cellar = new Cellar(binary)
  const open = async (session: string) => {
    for (let cell = 0; cell < CELLS_EACH; cell++) await cellar.timeSmallCell(session)
  }

  await open('first')
  const before = proportionalSetSize(cellar.client.pid)
  for (let index = 0; index < SESSIONS; index++) await open(`session-${index}`)
  const each = (proportionalSetSize(cellar.client.pid) - before) / SESSIONS
  return [
    { Work: 'The server with one session', Cellar: mb(before) },
    { Work: WORK, Cellar: mb(each), ...target('2 MB', each <= 2e6) },
  ]
}

/** Unlike the resident size, this counts a page once however many sessions map it. */
function proportionalSetSize(pid: number | undefined): number {
  const rollup = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8')
  return Number(/^Pss:\s+(\d+) kB/m.exec(rollup)?.[1]) * 1024
}
