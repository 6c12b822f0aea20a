// The server and browser of the panel's tests, and a user's moves in it.
import assert from 'node:assert/strict'
import { after, afterEach, type TestContext } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import type { BrowserContextOptions, Locator, Page } from 'playwright-core'
import type { Entry } from '../../../dsh-plugin/src/api.ts'
import { Browser, NO_WELCOME } from '../rig/browser.ts'
import { removeAll } from '../rig/globals.ts'
import type { Step } from '../rig/model.ts'
import { webSuite } from '../rig/suite.ts'
import { until, WebSession } from '../rig/web.ts'

export const { home, web } = await webSuite(NO_WELCOME)
const browser = new Browser(web)
after(() => browser.stop())
afterEach(() => removeAll(web))

export async function storedBindings(): Promise<Entry[]> {
  return (await web.op('globals.list', {})).entries.map(({ entry }) => entry)
}

/** Markup and a prompt variable. Wherever it goes, it must stay text. */
export const MARKUP = '<img src=x onerror=window.hit=1><script>window.hit=1</script>{{x}}'

type Scope = Page | Locator

export async function show(
  t: TestContext,
  session: WebSession,
  options?: BrowserContextOptions,
): Promise<Page> {
  const page = await browser.open(session.id, options)
  t.after(async () => {
    const hit = await page.evaluate('window.hit')
    await page.context().close()
    assert.equal(hit, undefined, 'text was run as markup')
    assert.deepEqual(browser.faults.splice(0), [])
  })
  return page
}

/** A new session that has run these steps, on show. */
export async function start(t: TestContext, steps: Step[], options?: BrowserContextOptions) {
  const session = await web.newSession()
  await session.turn(...steps)
  return { session, page: await show(t, session, options) }
}

/** A session before its first message. DSH lets one be typed into only if it is in a workspace. */
export async function startBlank(t: TestContext) {
  type Created = { workspace: { workspaceId: string } }
  const { workspaceId } = (await web.api<Created>('workspace.create', { path: home.project })).workspace
  const { sessionId } = await web.api<{ sessionId: string }>('session.create', { workspaceId })
  const session = new WebSession(web, sessionId)
  return { session, page: await show(t, session) }
}

export const button = (scope: Scope, name: string | RegExp) =>
  scope.getByRole('button', { name, exact: true })
export const region = (scope: Scope, name: string) => scope.getByRole('region', { name, exact: true })
export const field = (scope: Scope, name: string) => scope.getByRole('textbox', { name, exact: true })
export const figure = (scope: Scope, name: string) => scope.getByRole('figure', { name, exact: true })
export const press = (scope: Scope, name: string | RegExp) => button(scope, name).click()
export const sees = (scope: Scope, text: string | RegExp) =>
  scope.getByText(text).filter({ visible: true }).first().waitFor()
export const isGone = (locator: Locator) => locator.waitFor({ state: 'hidden' })

export async function goTo(scope: Scope, ...tabs: string[]): Promise<void> {
  for (const name of tabs) await scope.getByRole('tab', { name, exact: true }).click()
}

export async function answer(page: Page, question: string, choice: string): Promise<void> {
  await press(page.getByRole('dialog', { name: question }), choice)
}

export async function chooseInMenu(page: Page, item: string | RegExp): Promise<void> {
  if (!(await page.getByRole('menu').isVisible())) await press(page, 'Cellar menu')
  await page.getByRole('menuitem', { name: item }).click()
}

/** Replaces the text of a code editor. */
export async function write(editor: Locator, text: string): Promise<void> {
  await editor.press('ControlOrMeta+a')
  await editor.page().keyboard.insertText(text)
}

/** Waits until `read` gives the expected value, and otherwise fails with the last one. */
export async function becomes(read: () => unknown, expected: unknown): Promise<void> {
  let last: unknown
  const matches = async () => {
    last = await read()
    return isDeepStrictEqual(last, expected)
  }
  await until('a value is as expected', matches).catch((error) => {
    assert.deepEqual(last, expected)
    throw error
  })
}
