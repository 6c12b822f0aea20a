import assert from 'node:assert/strict'
import { test } from 'node:test'
import { figure, MARKUP, press, sees, show, start } from './ui.ts'

test('tool cards show source, result, status, marks and the diff of an edit', async (t) => {
  const edit = (old_string: string) => ({
    name: 'edit_run_code',
    arguments: { edits: [{ old_string, new_string: 'length' }] },
  })
  const { page, session } = await start(t, [
    { name: 'run_code', arguments: { code: `console.log('${MARKUP}'); 6 * 7`, description: MARKUP } },
    'const word = "abc"\nword.size.toFixed()',
    edit('size'),
    edit('absent'),
    { name: 'bash', arguments: { command: 'echo hello', description: 'Greet' } },
    { name: 'run_code', arguments: '{"code": [' },
    "await tools.edit_run_code({ edits: [{ old_string: 'hello', new_string: 'there' }] })",
  ])
  const card = (index: number) => page.locator('.cl-card').nth(index)
  const open = (index: number) => card(index).getByRole('button').first().click()

  await card(0).getByText(MARKUP).hover()
  assert.match(await page.getByRole('tooltip').innerText(), /6 \* 7\s+→ .*\n42/)
  await open(0)
  assert.equal(await figure(card(0), 'Source').locator('pre').innerText(), `console.log('${MARKUP}'); 6 * 7`)
  assert.equal(await figure(card(0), 'Result').locator('pre').innerText(), `${MARKUP}\n42`)

  await sees(card(1), 'Failed')
  await sees(card(1), /^TypeError: /)

  await sees(card(2), 'Edited')
  await open(2)
  assert.deepEqual(await card(2).getByRole('deletion').allTextContents(), ['word.size.toFixed()'])
  assert.deepEqual(await card(2).getByRole('insertion').allTextContents(), ['word.length.toFixed()'])
  assert.equal(await figure(card(2), 'Result').locator('pre').innerText(), '3')

  await sees(card(3), 'Rejected')
  await sees(card(4), 'Converted')
  await sees(card(5), 'Failed')
  await open(5)
  await sees(figure(card(5), 'Arguments'), '{"code": [')

  await sees(card(6), 'Edited')
  await open(6)
  assert.match(await card(6).getByRole('deletion').innerText(), /^return await tools\.bash.*echo hello/)
  assert.match(await card(6).getByRole('insertion').innerText(), /^return await tools\.bash.*echo there/)

  await session.beginStuck('', 'for (;;);')
  await sees(card(7), 'Running')
  await press(page, /^Stop/)
  await sees(card(7), 'Stopped')
  await sees(card(7), 'Rolled back')

  const fork = await session.fork(1)
  await fork.turn('word')
  await sees((await show(t, fork)).locator('.cl-card').last(), 'Recovered')
})
