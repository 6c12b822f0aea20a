import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import {
  answer,
  becomes,
  button,
  field,
  goTo,
  home,
  MARKUP,
  press,
  region,
  sees,
  start,
  web,
  write,
} from './ui.ts'

describe('the file page', () => {
  test('reads, validates, saves and reverts, and asks before any text is lost', async (t) => {
    const path = join(home.project, 'app.ts')
    const original = `// ${MARKUP}\r\nexport const retries = 3\r\n`
    const onDisk = () => readFileSync(path, 'utf8')
    writeFileSync(path, original)
    const { page } = await start(t, [])
    await goTo(page, 'REPL', 'Files')
    const editor = field(page, 'File content')

    await field(page, 'Path').fill('missing.ts')
    await press(page, 'Read')
    await sees(page.getByRole('alert'), 'missing.ts')
    await field(page, 'Path').fill('app.ts')
    await field(page, 'Path').press('Enter')
    await sees(editor, MARKUP)

    await write(editor, "const a = 1\nconst b = ['😀', * 2]\n")
    await press(page, 'Validate')
    await sees(page, 'The syntax has errors.')
    await button(page, /^Line 2, column 17/).waitFor()
    assert.equal(await page.locator('.cm-lintRange-error').textContent(), '*')
    await press(page, 'Save')
    await sees(page, 'Not saved, because the syntax has errors.')
    assert.equal(onDisk(), original)

    await goTo(page, 'Chat', 'REPL')
    await press(page, 'Read')
    await answer(page, 'Discard unsaved text?', 'Cancel')
    const leaving = page.waitForEvent('dialog')
    await page.close({ runBeforeUnload: true })
    assert.equal((await leaving).type(), 'beforeunload')
    await (await leaving).dismiss()
    await sees(editor, '* 2]')

    await press(page, 'Save')
    await press(page, 'Save anyway')
    await sees(page, 'Saved with its errors.')
    assert.equal(onDisk(), "const a = 1\r\nconst b = ['😀', * 2]\r\n")
    await press(page, 'Revert')
    await answer(page, 'Revert the last save?', 'Revert')
    await sees(editor, 'retries = 3')
    assert.equal(onDisk(), original)

    await write(editor, 'export const retries = 5')
    writeFileSync(path, '// newer')
    await press(page, 'Save')
    await answer(page, 'Replace the newer file?', 'Cancel')
    assert.equal(onDisk(), '// newer')
    await press(page, 'Save')
    await answer(page, 'Replace the newer file?', 'Replace')
    await becomes(onDisk, 'export const retries = 5')

    await sees(page, 'Saved. Revert takes it back.')
    writeFileSync(join(home.project, 'empty.ts'), '')
    await field(page, 'Path').fill('empty.ts')
    await press(page, 'Save')
    await answer(page, 'Replace this file?', 'Cancel')
    await field(page, 'Path').fill('copy.ts')
    await press(page, 'Save')
    await sees(page, 'Saved. Revert takes it back.')
    assert.ok(existsSync(join(home.project, 'copy.ts')))
    await press(page, 'Revert')
    await answer(page, 'Revert the last save?', 'Revert')
    await sees(page, 'so it was removed')
    assert.ok(!existsSync(join(home.project, 'copy.ts')))
    await sees(editor, 'retries = 5')
  })

  test('tells what a save did, and replaces no file that it cannot read', async (t) => {
    const minified = `export default '${'x'.repeat(500_000)}'`
    writeFileSync(join(home.project, 'minified.js'), minified)
    writeFileSync(join(home.project, 'marked.js'), '\uFEFFexport default 1')
    const { page } = await start(t, [])
    await goTo(page, 'REPL', 'Files')
    const saveAs = async (path: string) => {
      await field(page, 'Path').fill(path)
      await press(page, 'Save')
    }

    await write(field(page, 'File content'), 'export default 2')
    await saveAs('minified.js')
    await sees(page.getByRole('alert'), 'minified.js')
    assert.equal(readFileSync(join(home.project, 'minified.js'), 'utf8'), minified)

    await saveAs('marked.js')
    await answer(page, 'Replace this file?', 'Replace')
    await sees(page, 'BOM is gone')
    await press(page, 'Save')
    await sees(page, 'The file has this text already.')
    await saveAs('new/folder/copy.js')
    await sees(page, 'Saved. Revert takes it back.')
  })

  test('scans the plugins, and withdraws the session’s bindings', async (t) => {
    await web.op('globals.save', { entry: { name: 'lent', source: 'export const one = 1', enabled: true } })
    const { page, session } = await start(t, ['lent.one'])
    await goTo(page, 'REPL', 'Files')

    await press(page, 'Scan')
    const { plugins } = await web.op('plugins.scan', {})
    assert.ok(plugins.length > 0)
    const found = page.getByRole('dialog', { name: 'What plugins bring' }).getByRole('heading', { level: 3 })
    await becomes(
      () => found.allTextContents(),
      plugins.map(({ name }) => name),
    )
    await page.keyboard.press('Escape')

    await press(page, 'Withdraw')
    await sees(region(page, 'Injected definitions'), 'Withdrawn from this session: 1 binding.')
    assert.deepEqual(await session.play('typeof lent'), ['undefined'])
    await press(page, 'Cellar menu')
    await sees(page.getByRole('menuitem', { name: /^lent/ }), 'Off here')
    await page.keyboard.press('Escape')
    await press(page, 'Give back')
    await button(page, 'Withdraw').waitFor()
    assert.deepEqual(await session.play('lent.one'), ['1'])
  })
})
