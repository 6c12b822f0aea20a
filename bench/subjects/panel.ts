// The REPL tab in Chromium, on the real DSH, for a session with many variables and a large heap.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { Browser, NO_WELCOME } from '../../tests/dsh/rig/browser.ts'
import { Home } from '../../tests/dsh/rig/home.ts'
import { Web } from '../../tests/dsh/rig/web.ts'
import { Cellar } from '../support/cellar.ts'
import { mb, ms, type Row, relative, target } from '../support/table.ts'
import { interleaved, median } from '../support/timing.ts'

const VARIABLES = 1000
const HEAP_BYTES = 100e6
const TARGET_MS = 200
const OPENINGS = 7

/** Records, arrays, strings and functions, a quarter of each. */
const FILL = Array.from({ length: VARIABLES }, (_, n) => {
  const values = [
    `Array.from({ length: 1500 }, (_, id) => ({ id, name: 'row' + id, score: id * ${n} }))`,
    `new Map(Array.from({ length: 500 }, (_, id) => ['key' + id, id + ${n}]))`,
    `'text ${n} '.repeat(10_000)`,
    `(x: number) => x + ${n}`,
  ]
  return `const value${n} = ${values[n % values.length]}`
}).join('\n')

/** Run in the page: the time from the click on the tab to the frame after the one that paints the list. */
const TIME_OPENING = `new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error('the list did not appear: ' + document.body.innerText.slice(0, 500))), 30_000)
  const start = performance.now()
  const isListed = () => document.querySelector('.cl-variable') &&
    document.querySelector('.cl-variables header').textContent.includes('${VARIABLES.toLocaleString('en-US')} names')
  const look = () => requestAnimationFrame(isListed() ? () => resolve(performance.now() - start) : look)
  Array.from(document.querySelectorAll('[role=tab]')).find((tab) => tab.textContent === 'REPL').click()
  requestAnimationFrame(look)
})`

export async function panel(binary: string): Promise<Row[]> {
  return [await timeTab(binary), ...(await timeCellsBesideListing(binary))]
}

async function timeTab(binary: string): Promise<Row> {
  await using cleanup = new AsyncDisposableStack()
  const home = cleanup.adopt(await Home.create('web'), (made) => made.remove())
  process.env.CELLAR_PLUGIN = join(home.root, 'dsh-cellar.tgz')
  execFileSync(process.execPath, [
    join(import.meta.dirname, '../../dsh-plugin/pack.ts'),
    binary,
    process.env.CELLAR_PLUGIN,
  ])
  await home.addPlugin()
  const web = cleanup.adopt(new Web(home, NO_WELCOME), (made) => made.stop())
  const browser = cleanup.adopt(new Browser(web), (made) => made.stop())
  await web.start()
  const session = await web.newSession()
  assert.deepEqual(await session.play(`${FILL}\nvalue999(1)`), ['1000'])

  // Each opening has a new window, so that the page has nothing cached or compiled.
  const times: number[] = []
  for (let opening = 0; opening < OPENINGS; opening++) {
    const page = await browser.open(session.id)
    await settle(page)
    times.push(await page.evaluate<number>(TIME_OPENING))
    await page.context().close()
  }
  const time = median(times)
  return {
    Work: `From the click on the tab to its list of ${VARIABLES.toLocaleString('en-US')} variables`,
    Cellar: ms(time),
    ...target(ms(TARGET_MS), time <= TARGET_MS),
  }
}

/** Waits until DSH has drawn the chat, as it has when a person reaches for the tab. */
async function settle(page: Page): Promise<void> {
  await page.locator('.cl-card').waitFor()
  await page.waitForLoadState('networkidle')
  await page.evaluate('new Promise((resolve) => requestIdleCallback(resolve, { timeout: 5000 }))')
}

async function timeCellsBesideListing(binary: string): Promise<Row[]> {
  await using cellar = new Cellar(binary)
  const session = 'large'
  await cellar.value({ session, code: FILL })
  const { memoryBytes } = await cellar.client.request('history', { session })
  assert.ok(memoryBytes >= HEAP_BYTES, `the heap is only ${mb(memoryBytes)}`)
  const list = async () => {
    const start = performance.now()
    const { bindings } = await cellar.client.request('bindings', { session })
    assert.ok(bindings.length >= VARIABLES)
    return performance.now() - start
  }
  const time = await interleaved(
    { rounds: 10, perTurn: 5 },
    {
      listing: list,
      alone: () => cellar.timeSmallCell(session),
      afterListing: () => list().then(() => cellar.timeSmallCell(session)),
    },
  )
  return [
    { Work: `Cellar's part of that, on a heap of ${mb(memoryBytes)}`, Cellar: ms(time.listing) },
    { Work: 'A small cell', Cellar: ms(time.alone) },
    {
      Work: 'A small cell just after a listing',
      Cellar: `${ms(time.afterListing)} (${relative(time.afterListing / time.alone)})`,
    },
  ]
}
