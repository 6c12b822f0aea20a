import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import type { Locator, Page } from 'playwright-core'
import { ROUTE } from '../../../dsh-plugin/src/route/http.ts'
import {
  answer,
  becomes,
  button,
  field,
  figure,
  goTo,
  isGone,
  MARKUP,
  press,
  region,
  sees,
  start,
  web,
} from './ui.ts'

const names = (scope: Page | Locator) => () => scope.locator('.cl-name').allTextContents()
const variable = (page: Page, name: string) => page.getByRole('listitem', { name, exact: true })

async function openVariable(page: Page, name: string): Promise<Locator> {
  await variable(page, name).getByRole('button').first().click()
  return variable(page, name)
}

describe('the REPL tab', () => {
  test('lists names with their kinds, sources and reuse, and follows new cells', async (t) => {
    const { page, session } = await start(t, [])
    await goTo(page, 'REPL')
    await sees(page, 'No variables yet')
    await sees(page, 'No cells yet')

    await session.turn(
      "import { join } from 'node:path'\n  const total = 40",
      'function double(n: number) { return n * 2 }',
      'class Shape {}; double(total)',
      'total',
    )
    await becomes(names(page), ['Shape', 'double', 'total', 'join'])
    await sees(page, '4 names · 3 reuses')
    await sees(variable(page, 'total'), '2 reuses')
    await sees(page, /^Memory [\d.]+ [KM]B$/)

    const total = await openVariable(page, 'total')
    await sees(total, /Defined at line 2, column \d/)
    assert.match(await figure(total, 'Source').innerText(), /total = 40/)

    await press(page, 'Function 1')
    await becomes(names(page), ['double'])
    await press(page, 'All 4')
    await page.getByRole('searchbox', { name: 'Search names' }).fill('SHA')
    await becomes(names(page), ['Shape'])
    await press(page, 'Import 0')
    await sees(page, 'Nothing matches')

    await goTo(page, 'Chat')
    await press(page, 'Cellar')
    const popover = page.getByRole('dialog', { name: 'This session’s variables' })
    await becomes(names(popover), ['Shape', 'double', 'total', 'join'])
    await page.keyboard.press('Escape')
    await isGone(popover)
  })

  test('opens values as trees and tables, a page at a time, and runs no user code', async (t) => {
    const { page, session } = await start(t, [
      `let touched = 0
       const rows = Array.from({ length: 60 }, (_, id) => ({ id, city: 'city' + id, tags: [id * 1000] }))
       const million = new Array(1e6).fill(0); million[999_999] = 'the end'
       class Point { x = 3; get far() { touched++; return 1 } }
       const index = new Map([['origin', new Point()]])
       const handler = new Proxy({}, { get: () => () => { touched++; for (;;); } })
       const traps = { proxy: new Proxy({}, handler), get angry() { touched++; throw new Error('no') } }
       const markup = { [${JSON.stringify(MARKUP)}]: ${JSON.stringify(MARKUP)} }`,
    ])
    await goTo(page, 'REPL')

    const rows = await openVariable(page, 'rows')
    await becomes(() => rows.locator('thead th').allTextContents(), ['#', 'id', 'city', 'tags'])
    assert.equal(await rows.locator('tbody tr').count(), 25)
    await press(rows, 'Next page')
    await press(rows, '27')
    await press(rows, /^tags/)
    await becomes(() => rows.locator('.cl-branch .cl-preview').allTextContents(), ['27000'])
    await rows.getByRole('radio', { name: 'Tree' }).click()
    await isGone(rows.getByRole('table'))

    const million = await openVariable(page, 'million')
    await sees(million, 'Array · 1,000,000 entries')
    await field(million, 'Page').fill('99999999')
    await field(million, 'Page').press('Enter')
    await sees(million.getByRole('listitem').filter({ hasText: '999999' }), 'the end')

    const index = await openVariable(page, 'index')
    await press(index, /^'origin'/)
    await sees(index.locator('.cl-record, .cl-branch'), /^x$/)

    const traps = await openVariable(page, 'traps')
    await sees(traps.getByRole('listitem').filter({ hasText: 'angry' }), '[Getter]')
    await sees(traps.getByRole('listitem').filter({ hasText: 'proxy' }), 'Proxy')
    await sees(await openVariable(page, 'handler'), 'Defined at')
    await sees((await openVariable(page, 'markup')).locator('.cl-key'), MARKUP)

    assert.deepEqual(await session.play('touched'), ['0'])
  })

  test('undoes cells and restores checkpoints, and the model is told', async (t) => {
    const { page, session } = await start(t, ['let step = 1', 'step = 2', 'step = 3', 'step = 4; null.x'])
    await goTo(page, 'REPL')
    const timeline = region(page, 'Timeline')
    const step = () => variable(page, 'step').locator('.cl-preview').first().textContent()
    await sees(timeline.getByRole('listitem', { name: 'Cell 4' }), 'Failed')

    await press(timeline, 'Undo')
    await answer(page, 'Undo the last cell?', 'Cancel')
    await press(timeline, 'Undo')
    await answer(page, 'Undo the last cell?', 'Undo')
    await becomes(step, '3')

    await press(timeline, 'Go back to cell 1')
    await answer(page, 'Undo the last 2 cells?', 'Undo')
    await becomes(step, '1')

    await press(timeline, 'Checkpoint')
    await field(timeline, 'Checkpoint name').fill('not a name')
    await press(timeline, 'Save')
    await timeline.getByRole('alert').waitFor()
    await field(timeline, 'Checkpoint name').fill('early')
    await press(timeline, 'Save')
    await sees(timeline.getByRole('listitem', { name: 'Cell 1' }), 'early')

    const script = await session.turn('step += 10')
    assert.deepEqual(script.results, ['11'])
    assert.match(JSON.stringify(script.requests[0]?.messages), /\bund(id|one)\b/)

    await becomes(step, '11')
    await press(timeline, 'Restore early')
    await answer(page, 'Restore early?', 'Restore')
    await becomes(step, '1')
    await press(timeline, 'Delete early')
    await answer(page, 'Delete early?', 'Delete')
    await isGone(button(timeline, 'Restore early'))
  })

  test('offers no undo on a timeline that is out of date', async (t) => {
    const { page, session } = await start(t, ['const first = 1', 'const second = 2'])
    await goTo(page, 'REPL')
    const timeline = region(page, 'Timeline')
    const goBack = button(timeline, 'Go back to cell 1')
    await goBack.click({ trial: true })

    await page.route(`**${ROUTE}`, (route) =>
      route.request().postDataJSON().op === 'repl.history' ? route.abort() : route.continue(),
    )
    await session.turn('const third = 3')
    await variable(page, 'third').waitFor()
    await timeline.getByRole('alert').waitFor()
    assert.ok(await goBack.isDisabled())

    await page.unrouteAll()
    await goBack.click()
    await answer(page, 'Undo the last 2 cells?', 'Undo')
    await becomes(names(page), ['first'])
  })

  test('stays usable while a cell computes', async (t) => {
    const { page, session } = await start(t, ['const alpha = { inner: 1 }, beta = 2'])
    await goTo(page, 'REPL')
    await variable(page, 'alpha').waitFor()
    await button(page, 'Undo').click({ trial: true })

    const asked: string[] = []
    page.on('request', (request) => asked.push(request.postData() ?? ''))
    await session.beginStuck('', 'for (;;);')
    await sees(page, 'A cell is running')
    assert.ok(await button(region(page, 'Timeline'), 'Undo').isDisabled())
    await sees(page, 'Unconfirmed')
    assert.doesNotMatch(asked.join(), /repl\.bindings/, 'an open tab lists nothing while a cell runs')
    await page.reload()
    await goTo(page, 'REPL')
    await sees(page, 'Unconfirmed')
    await sees(region(page, 'Timeline'), 'Waiting for the running cell')
    await page.getByRole('searchbox', { name: 'Search names' }).fill('alp')
    await becomes(names(page), ['alpha'])
    const alpha = await openVariable(page, 'alpha')
    await sees(alpha, 'Waiting for the running cell')

    await session.cancel()
    await sees(alpha, 'Object · 1 entry')
    await isGone(page.getByText('Unconfirmed'))
  })

  test('asks again for a list that was late', async (t) => {
    const { page } = await start(t, ['const late = 1'])
    const pid = web.serverPid
    assert.ok(pid)
    process.kill(pid, 'SIGSTOP')
    try {
      await goTo(page, 'REPL')
      await sees(page, 'Unconfirmed')
    } finally {
      process.kill(pid, 'SIGCONT')
    }
    await becomes(names(page), ['late'])
  })

  test('fits a narrow window, in Chinese and in the dark, and works by keyboard', async (t) => {
    const viewport = { width: 420, height: 800 }
    const cell = `const ${'long'.repeat(30)} = '${'wide '.repeat(90)}', rows = [{ a: 1 }, { a: 2 }]`
    const { page } = await start(t, [cell], { viewport, locale: 'zh-CN', colorScheme: 'dark' })
    await goTo(page, 'REPL')
    await sees(page, '2 个名称')
    assert.equal(await button(page, 'Cellar').isVisible(), false)

    const rows = region(page, '变量').getByRole('listitem').getByRole('button')
    await rows.last().press('Home')
    await page.keyboard.press('Enter')
    await sees(page, 'Array · 2 项')
    const box = await region(page, '变量').boundingBox()
    assert.ok(box && box.x + box.width <= viewport.width)
    const colour = (selector: string) =>
      page.evaluate(`getComputedStyle(document.querySelector('${selector}')).color`)
    assert.equal(await colour('.cl-name'), await colour('body[data-ds-dark-theme]'))

    await page.getByRole('tab', { name: '变量' }).press('ArrowRight')
    await sees(region(page, '时间线'), '单元 1')
  })
})
