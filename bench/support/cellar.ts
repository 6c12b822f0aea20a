// `cellar serve` behind the plugin's own client, with a store that is thrown away.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CellarClient, type RunHooks } from '../../dsh-plugin/src/cellar/client.ts'
import type { RunParams } from '../../dsh-plugin/src/cellar/protocol.ts'
import { timed } from './timing.ts'

export class Cellar {
  readonly home = mkdtempSync(join(tmpdir(), 'cellar-bench-'))
  readonly env = { ...process.env, CELLAR_HOME: this.home }
  readonly client: CellarClient
  readonly #binary: string
  #smallCells = 0

  constructor(binary: string) {
    this.#binary = binary
    this.client = new CellarClient({ binary, env: this.env })
  }

  /** The value of a cell. A failed cell throws. */
  async value(params: RunParams, hooks?: RunHooks): Promise<unknown> {
    const { value, error } = await this.client.run(params, hooks)
    if (error) throw new Error(error.message)
    return value
  }

  /** What a command prints, run as a process of its own on the same store. */
  command(...args: string[]): string {
    return execFileSync(this.#binary, args, { env: this.env, encoding: 'utf8' }).trim()
  }

  /** The most bytes that the running server has had resident. Known on Linux only. */
  get peakMemory(): number | undefined {
    if (process.platform !== 'linux' || !this.client.pid) return undefined
    const status = readFileSync(`/proc/${this.client.pid}/status`, 'utf8')
    return Number(/^VmHWM:\s+(\d+) kB/m.exec(status)?.[1]) * 1024
  }

  /** Times a stored, labelled cell. No two have the same source, so that no cache can answer. */
  timeSmallCell(session: string): Promise<number> {
    const n = this.#smallCells++
    return timed(() => this.value({ session, code: `const a = 1; a + ${n}`, label: `call-${n}` }), 1 + n)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.client.stop()
    rmSync(this.home, { recursive: true, force: true })
  }
}
