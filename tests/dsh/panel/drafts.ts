import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import type { Page } from 'playwright-core'
import {
  becomes,
  button,
  chooseInMenu,
  field,
  figure,
  goTo,
  home,
  isGone,
  MARKUP,
  press,
  region,
  sees,
  startBlank,
  storedBindings,
  web,
} from './ui.ts'

const composer = (page: Page) => page.locator('textarea').last()

/** Finishes the command in the message box, and has the model answer it with this source. */
async function askModel(page: Page, command: RegExp, source: string): Promise<void> {
  await becomes(async () => command.test(await composer(page).inputValue()), true)
  const script = home.model.script(() => {
    const requestId = /requestId: "(.*?)"/.exec(script.notices(/requestId/).join())?.[1]
    const entry = { name: 'tidy', purpose: 'Trims text', source, modelContext: { instructions: MARKUP } }
    const code = `await code.submitBindingDraft(${JSON.stringify({ requestId, entry })})`
    return { name: 'run_code', arguments: { code, description: 'Submit' } }
  })
  await page.keyboard.insertText(` ${script.marker} `)
  await page.keyboard.press('Enter')
}

describe('the sparkle menu and drafts', () => {
  test('a draft is saved only by the user’s choice, and a revision shows its changes', async (t) => {
    const { page, session } = await startBlank(t)
    await composer(page).fill('trim text')
    await chooseInMenu(page, 'Write a new binding…')
    await askModel(
      page,
      /^\/binding new trim text$/,
      'export const trim = (text: string): string => text.trim()',
    )

    const draft = region(page, 'Binding draft')
    await sees(figure(draft, 'Source'), 'text.trim()')
    await goTo(draft, 'Interface')
    await sees(figure(draft, 'Interface'), '(text: string)')
    await goTo(draft, 'Prompt')
    await sees(draft, MARKUP)
    await press(draft, /^tidy/)
    await isGone(draft.getByRole('tablist'))
    await press(draft, 'Close for now')
    await isGone(draft)
    assert.deepEqual(await storedBindings(), [])
    await web.configure(t, { enabled: false })
    await isGone(button(page, 'Cellar menu'))
    await web.configure(t, { enabled: true })

    await press(page, 'Review the draft tidy')
    const rival = await web.op('globals.save', {
      entry: { name: 'tidy', source: 'export const a = 1', enabled: true },
    })
    assert.ok(rival.saved)
    await press(draft, 'Save and enable')
    await sees(draft.getByRole('alert'), 'tidy')
    await web.op('globals.remove', { id: rival.entry.id })
    await press(draft, 'Save and enable')
    await isGone(draft)
    assert.deepEqual(await session.play("tidy.trim(' a ')"), ['a'])

    await chooseInMenu(page, 'Revise a binding…')
    await chooseInMenu(page, /^tidy/)
    await askModel(
      page,
      /^\/binding edit \S+ $/,
      'export const trim = (text: string): string => text.trimEnd()',
    )
    await goTo(draft, 'Changes')
    await sees(draft.getByRole('insertion'), 'trimEnd')
    await press(draft, 'Discard')
    await isGone(draft)
    assert.doesNotMatch((await storedBindings())[0]?.source ?? 'trimEnd', /trimEnd/)

    await goTo(page, 'REPL', 'Drafts')
    const history = page.getByRole('list', { name: 'Drafts' })
    await becomes(() => history.locator('.cl-tag').allTextContents(), ['Discarded', 'Saved and enabled'])
    await press(history, /trim text/)
    await sees(figure(history, 'Source'), 'text.trim()')
  })

  test('before the first message, the menu toggles bindings by keyboard and opens the workbench', async (t) => {
    await web.op('globals.save', { entry: { name: 'greet', source: 'export const hi = 1', enabled: false } })
    const { page } = await startBlank(t)
    const isFocused = (name: string) => page.locator('[role=menuitem]:focus', { hasText: name }).waitFor()

    await page.getByRole('button', { name: 'Cellar menu' }).hover()
    await page.getByRole('menuitem', { name: 'greet Off' }).waitFor()
    await page.getByRole('button', { name: 'Cellar menu' }).press('Enter')
    await isFocused('greet')
    await page.keyboard.press('Enter')
    await page.getByRole('menuitem', { name: 'greet On' }).waitFor()
    assert.deepEqual(
      (await storedBindings()).map(({ enabled }) => enabled),
      [true],
    )

    await page.keyboard.press('End')
    await page.keyboard.press('ArrowUp')
    await isFocused('Manage bindings')
    await page.keyboard.press('Enter')
    const dialog = page.getByRole('dialog', { name: 'Cellar' })
    await press(dialog, /^greet/)
    await field(dialog, 'Source').click()
    await page.keyboard.type('00')
    await page.keyboard.press('Escape')
    await sees(field(dialog, 'Source'), 'hi = 100')
    await button(dialog, 'Save').press('Tab')
    await dialog.locator('[aria-label=Close]:focus').waitFor()
    await press(dialog, 'Delete greet')
    await page.getByRole('dialog', { name: 'Delete greet?' }).waitFor()
    await page.keyboard.press('Escape')
    await isGone(page.getByRole('dialog', { name: 'Delete greet?' }))
    assert.ok(await dialog.isVisible(), 'Escape closes only the question')
    await page.keyboard.press('Escape')
    await isGone(dialog)
    await page.locator('[aria-label="Cellar menu"]:focus').waitFor()
  })
})
