import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import type { Page } from 'playwright-core'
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
  sees,
  show,
  start,
  web,
  write,
} from './ui.ts'

const SHOUT = 'export function shout(text: string): string { return text.toUpperCase() }'

const source = (page: Page) => field(page, 'Source')

async function importFile(page: Page, name: string, content: string | Buffer): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Import a .ts file')])
  await chooser.setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) })
}

describe('the workbench', () => {
  test('writes, checks, tries, saves, disables and deletes a binding', async (t) => {
    const { page, session } = await start(t, [])
    await goTo(page, 'REPL', 'Global bindings')
    await sees(page, 'No global bindings yet')
    await press(page, 'New binding')
    await field(page, 'Name').fill('loud')
    await field(page, 'Purpose').fill(MARKUP)
    await write(source(page), 'export const a = 1\nexport const b = = 2')
    await button(page, /^Line 2, column 18/).waitFor()
    assert.equal(await page.locator('.cm-lintRange-error').textContent(), '=')
    await press(page, 'Save and enable')
    await sees(page, 'That did not work.')

    await write(source(page), SHOUT)
    await sees(figure(page, 'Interface'), 'shout(text: string): string')
    assert.equal(await page.getByText('That did not work.').count(), 0)

    await goTo(page, 'Console')
    const log = page.getByRole('log')
    const run = async (code: string, expected: string | RegExp) => {
      await write(field(page, 'Command'), code)
      await page.keyboard.press('ControlOrMeta+Enter')
      await sees(log.getByRole('listitem').last().locator('pre:not([data-sign="›"])'), expected)
    }
    await run("const kept = loud.shout('hi'); kept", '"HI"')
    await run('null.x', 'TypeError')
    await run('kept + kept', '"HIHI"')
    await page.keyboard.press('ArrowUp')
    await becomes(() => field(page, 'Command').innerText(), 'kept + kept')
    await press(page, 'Reset variables')
    await run('const again = 1; typeof kept', '"undefined"')
    await write(source(page), SHOUT.replace('Upper', 'Lower'))
    await run("typeof again + loud.shout('HI')", '"undefinedhi"')
    await write(field(page, 'Command'), 'for (;;);')
    await press(page, 'Run')
    await press(page, 'Stop')
    await sees(log.getByRole('listitem').last(), /cancelled/)
    await press(page, 'Clear output')
    await isGone(log.getByText('TypeError'))
    assert.deepEqual(await session.play('typeof loud'), ['undefined'])

    await goTo(page, 'Options')
    await field(page, 'Prompt').fill(`Use it. ${MARKUP}`)
    await goTo(page, 'Chat', 'REPL')
    await press(page, 'Save and enable')
    await sees(page, 'Saved and enabled')
    await sees(page.getByRole('navigation', { name: 'Global bindings' }), MARKUP)
    const script = await session.turn("loud.shout('QUIET')")
    assert.deepEqual(script.results, ['quiet'])
    assert.ok(JSON.stringify(script.requests[0]).includes(`Use it. ${MARKUP}`))

    await page.getByRole('switch', { name: 'Enable loud' }).click()
    await sees(page, 'Saved, disabled')
    assert.deepEqual(await session.play('typeof loud'), ['undefined'])
    await press(page, 'Delete loud')
    await answer(page, 'Delete loud?', 'Delete')
    await sees(page, 'No global bindings yet')
  })

  test('imports a file disabled, and loses nothing when two windows edit it', async (t) => {
    const { page, session } = await start(t, [])
    await goTo(page, 'REPL', 'Global bindings')
    await importFile(page, 'picture.ts', Buffer.from([0xff, 0xfe, 0]))
    await sees(page, 'picture.ts is not UTF-8 text.')
    await importFile(page, 'broken.ts', 'export default 1')
    await page.getByRole('list', { name: 'Problems' }).waitFor()
    await press(page, 'Discard')
    await answer(page, 'Discard unsaved text?', 'Discard')
    await importFile(page, 'text-tools.ts', SHOUT)
    await page.getByRole('switch', { name: 'Enable textTools', checked: false }).waitFor()

    const other = await show(t, session)
    await goTo(other, 'REPL', 'Global bindings')
    await press(other, /^textTools/)
    await write(source(other), 'export const from = "second"')
    await write(source(page), 'export const from = "first"')
    await page.keyboard.press('ControlOrMeta+s')
    await sees(page, 'Saved, disabled')

    await sees(other, 'This binding was changed from elsewhere')
    assert.equal(await source(other).innerText(), 'export const from = "second"')
    await press(other, 'Save')
    await answer(other, 'Replace the newer version?', 'Replace')
    await becomes(() => source(page).innerText(), 'export const from = "second"')

    const { path } = await web.op('globals.list', {})
    const whole = readFileSync(path)
    writeFileSync(path, '{ damaged')
    await page.reload()
    await goTo(page, 'REPL', 'Global bindings')
    await sees(page.getByRole('alert'), path)
    assert.equal(readFileSync(path, 'utf8'), '{ damaged')
    writeFileSync(path, whole)
    await button(page, /^textTools/).waitFor()
  })
})
