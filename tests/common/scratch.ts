// The built product, and a folder in which to run it that is removed after the test.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestContext } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { CellarClient } from '../../dsh-plugin/src/cellar/client.ts'

export const ROOT = join(import.meta.dirname, '../..')
/** Only stops a test that hangs. */
export const PATIENCE_MS = 120_000

export function built(variable: 'CELLAR_BINARY' | 'CELLAR_COMPONENT'): string {
  return process.env[variable] ?? assert.fail(`set ${variable} to an absolute path`)
}

export class Scratch {
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), 'cellar-test-')))
  /** The project. Confined children cannot add to a folder that holds the data folder, so it does not. */
  readonly path = join(this.#root, 'project')
  readonly home = join(this.#root, 'home')
  readonly env = { ...process.env, CELLAR_HOME: this.home }
  readonly #users = new AsyncDisposableStack()

  constructor(t: TestContext) {
    mkdirSync(this.path)
    this.#users.defer(() => rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 }))
    t.after(() => this.#users.disposeAsync())
  }

  /** Has `stop` called before the folder is removed. */
  defer(stop: () => Promise<void>): void {
    this.#users.defer(stop)
  }

  write(name: string, content: string | Uint8Array): string {
    writeFileSync(join(this.path, name), content)
    return join(this.path, name)
  }

  /** A client of `cellar serve`, until the test ends. */
  serve(binary = built('CELLAR_BINARY')): CellarClient {
    const client = new CellarClient({ binary, env: this.env })
    this.defer(() => client.stop())
    return client
  }

  /** Runs the binary here, to its end. */
  cellar(args: string[], input: string | Uint8Array = '') {
    const options = { cwd: this.path, env: this.env, input, timeout: PATIENCE_MS, maxBuffer: Infinity }
    return spawnSync(built('CELLAR_BINARY'), args, { ...options, encoding: 'utf8' })
  }
}

export async function eventually(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS / 4
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `waited in vain until ${what}`)
    await sleep(20)
  }
}
