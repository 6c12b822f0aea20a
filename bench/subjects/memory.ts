// The memory that one more small live session costs the server, and that many records take.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { Cellar } from '../support/cellar.ts'
import { installQuickJs, startQuickJs } from '../support/quickjs.ts'
import { mb, type Row, target } from '../support/table.ts'

const SESSIONS = 200
const CELLS_EACH = 3
const RECORDS = "const rows = Array.from({ length: 3e5 }, (_, id) => ({ id, name: 'row' + id })); rows.length"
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
    await records(binary),
  ]
}

/** How much each engine's process grows. Cellar's includes the buffers that store the cell. */
async function records(binary: string): Promise<Row> {
  installQuickJs()
  await using cellar = new Cellar(binary)
  using quickJs = startQuickJs()
  const sizesAfter = async (code: string, value: number) => {
    assert.equal(await cellar.value({ session: 'records', code }), value)
    await quickJs.time(code, value)
    return { ours: proportionalSetSize(cellar.client.pid), theirs: proportionalSetSize(quickJs.pid) }
  }
  const [before, after] = [await sizesAfter('1', 1), await sizesAfter(RECORDS, 300_000)]
  return {
    Work: '300,000 small records',
    Cellar: mb(after.ours - before.ours),
    QuickJS: mb(after.theirs - before.theirs),
  }
}

/** Unlike the resident size, this counts a page once however many sessions map it. */
function proportionalSetSize(pid: number | undefined): number {
  const rollup = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8')
  return Number(/^Pss:\s+(\d+) kB/m.exec(rollup)?.[1]) * 1024
}
