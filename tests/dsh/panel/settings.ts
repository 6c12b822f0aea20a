import assert from 'node:assert/strict'
import { test } from 'node:test'
import { becomes, button, chooseInMenu, field, isGone, press, sees, start, web } from './ui.ts'

test('settings are reached from the menu and from DSH, and apply at once', async (t) => {
  await web.configure(t, {})
  const { page, session } = await start(t, ['const kept = 1'])
  const values = async () => (await web.op('settings.get', {})).values
  const toggle = (name: string) => page.getByRole('switch', { name, exact: true }).click()
  const tab = page.getByRole('tab', { name: 'REPL' })

  await page.locator('.cl-card').waitFor()
  await chooseInMenu(page, 'Cellar settings')
  await page.getByRole('radio', { name: 'Protected' }).click()
  await page.getByRole('radio', { name: 'Protected', checked: true }).waitFor()
  assert.equal(await page.locator('.cl-setting').count(), Object.keys(await values()).length)
  assert.match((await session.play('const kept = 2'))[0] ?? '', /PTC-N001/)

  const memory = field(page, 'Memory (MB)')
  await memory.fill('5000')
  await memory.press('Enter')
  await sees(page.getByRole('alert'), 'from 1 to 4,096')
  await memory.fill('2,048')
  await memory.press('Enter')
  await becomes(async () => (await values()).maxMemoryMb, 2048)
  await press(page, 'Reset to 1,024')
  await becomes(() => memory.inputValue(), '1,024')

  await toggle('REPL tab')
  await isGone(tab)
  await toggle('REPL tab')
  await tab.waitFor()
  await toggle('Cell cards')
  await isGone(page.locator('.cl-card').first())
  await page.keyboard.press('Escape')

  await press(page, 'Settings')
  await press(page, 'Plugins')
  await press(page, /^Cellar A TypeScript REPL/)
  await toggle('Use Cellar')
  for (const view of [tab, button(page, 'Cellar menu'), page.locator('.cl-badge')]) await isGone(view)
  await press(page.getByRole('dialog'), 'Cellar')
  await page.locator('.cl-section').getByRole('switch', { name: 'Use Cellar', checked: false }).waitFor()
  assert.equal(await page.getByRole('tab', { name: 'Global bindings' }).count(), 0)

  await web.op('settings.update', { patch: { enabled: true } })
  await tab.waitFor()
  await page.getByRole('tab', { name: 'Global bindings' }).waitFor()
})
