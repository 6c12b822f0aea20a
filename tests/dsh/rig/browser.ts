// DSH's web UI in headless Chromium.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type BrowserContextOptions, type Browser as Chromium, chromium, type Page } from 'playwright-core'
import type { Web } from './web.ts'

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
const GIVE_UP_MS = 60_000

/** DSH opens a fresh home with a notice, until this version of it has been acknowledged. */
export const NO_WELCOME = 'ui-onboarding:\n  welcomeNoticeVersion: "2026-08-13.1"\n'

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const candidates = PROGRAMS.flatMap((program) => folders.map((folder) => join(folder, program)))
  const path = process.env.CELLAR_CHROMIUM ?? candidates.find((candidate) => existsSync(candidate))
  if (!path) throw new Error('install Chromium, or set CELLAR_CHROMIUM to its path')
  return path
}

export class Browser {
  /** The errors that pages threw, and the requests that were meant for anywhere but DSH. */
  readonly faults: string[] = []
  readonly #web: Web
  #chromium: Promise<Chromium> | undefined

  constructor(web: Web) {
    this.#web = web
  }

  /** Opens a session in a window that shares nothing with any other. Close it through its context. */
  async open(sessionId: string, options: BrowserContextOptions = {}): Promise<Page> {
    this.#chromium ??= chromium.launch({
      executablePath: findChromium(),
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    })
    const { url } = this.#web
    const localStorage = [{ name: 'dsh.sessions.current', value: JSON.stringify({ sessionId }) }]
    const context = await (await this.#chromium).newContext({
      locale: 'en-US',
      viewport: { width: 1360, height: 900 },
      reducedMotion: 'reduce',
      storageState: { cookies: [], origins: [{ origin: url, localStorage }] },
      ...options,
    })
    context.setDefaultTimeout(GIVE_UP_MS)
    const page = await context.newPage()
    page.on('pageerror', (error) => this.faults.push(error.stack ?? error.message))
    // DSH catches what a view throws, and only logs it.
    page.on('console', (message) => message.text().includes('crashed') && this.faults.push(message.text()))
    page.on('request', (request) => {
      if (/^https?:/.test(request.url()) && !request.url().startsWith(url)) this.faults.push(request.url())
    })
    await page.goto(url)
    return page
  }

  async stop(): Promise<void> {
    await this.#chromium?.then(
      (running) => running.close(),
      () => undefined,
    )
  }
}
