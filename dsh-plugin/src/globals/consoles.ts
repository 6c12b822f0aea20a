// The workbench's consoles: Cellar sessions, in memory only, whose cells see an entry that is not saved.
import { randomUUID } from 'node:crypto'
import type { ConsoleAnswer } from '../api.ts'
import type { CellarClient } from '../cellar/client.ts'
import type { CellResult, EntryInput, FailureKind, Place, RunParams } from '../cellar/protocol.ts'
import { ServerLost } from '../cellar/server.ts'
import { BadInput, Conflict } from '../errors.ts'
import { runOptions, type Settings } from '../settings.ts'
import type { Library } from './library.ts'

const MAX_CONSOLES = 4
const MAX_COMMAND_BYTES = 2 ** 20
const IDLE_MS = 10 * 60_000

/** The failures that leave a console as it is. The others are limits and stops. */
const ORDINARY_FAILURES = ['exception', 'invalid-output']

interface ConsoleState {
  session: string
  /** The part of the entry that its module is made from. */
  module: string
  /** The server that holds its variables, once it has any. */
  pid?: number
  /** Present while a command runs. */
  stop?: AbortController
  idle?: NodeJS.Timeout
}

interface Host {
  client: CellarClient
  library: Pick<Library, 'check'>
  settings(): Settings
}

export class Consoles {
  readonly #host: Host
  /** The one that has been idle longest is first. */
  readonly #open = new Map<string, ConsoleState>()
  /** The commands whose entry is still being checked, each with its console's id. */
  readonly #starting = new Map<AbortController, string>()

  constructor(host: Host) {
    this.#host = host
  }

  async run(
    id: string,
    entry: EntryInput,
    code: string,
    findPlace: () => Promise<Place>,
  ): Promise<ConsoleAnswer> {
    if (Buffer.byteLength(code) > MAX_COMMAND_BYTES) {
      throw new BadInput(`a command can have at most ${MAX_COMMAND_BYTES} bytes`)
    }
    const stop = new AbortController()
    this.#starting.set(stop, id)
    // A draft wins over the entries that it clashes with, so a clash is no reason to refuse it.
    const checking = this.#host.library.check({ entry: { ...entry, enabled: false } })
    const [report, place] = await Promise.all([checking, findPlace()]).finally(() =>
      this.#starting.delete(stop),
    )
    if (report.errors.length > 0) return { ran: false, report }
    if (stop.signal.aborted) {
      return { ran: true, result: failure('abort', 'stopped before it began'), fresh: false, ended: true }
    }

    const state = this.#consoleFor(id, entry)
    const { client } = this.#host
    const fresh = state.pid !== client.pid
    clearTimeout(state.idle)
    Object.assign(state, { pid: client.pid, stop })
    let ended = true
    try {
      const params = { ...place, session: state.session, code, globals: { draft: entry } }
      const result = await this.#send(params, stop.signal)
      ended =
        stop.signal.aborted || (result.error !== undefined && !ORDINARY_FAILURES.includes(result.error.kind))
      return { ran: true, result, fresh, ended }
    } finally {
      state.stop = undefined
      if (stop.signal.aborted) this.#delete(state)
      else if (ended) this.#close(id)
      else this.#rest(id, state)
    }
  }

  end(id: string): boolean {
    const starting = [...this.#starting].filter(([, consoleId]) => consoleId === id)
    for (const [stop] of starting) stop.abort()
    return this.#close(id) || starting.length > 0
  }

  endAll(): void {
    for (const id of [...this.#starting.values(), ...this.#open.keys()]) this.end(id)
  }

  #close(id: string): boolean {
    const state = this.#open.get(id)
    if (!state) return false
    this.#open.delete(id)
    clearTimeout(state.idle)
    if (state.stop) state.stop.abort()
    else this.#delete(state)
    return true
  }

  async #send(params: RunParams, signal: AbortSignal): Promise<CellResult> {
    const { client, settings } = this.#host
    try {
      return await client.run({ ...runOptions(settings()), ...params, store: false }, { signal })
    } catch (error) {
      if (!(error instanceof ServerLost)) throw error
      return failure('worker-exit', error.message)
    }
  }

  #consoleFor(id: string, entry: EntryInput): ConsoleState {
    const module = JSON.stringify([entry.id, entry.name, entry.scope, entry.symbols, entry.source])
    const present = this.#open.get(id)
    if (present?.stop) throw new Conflict("this console's last command is still running")
    if (present?.module === module) return present
    this.#close(id)
    if (this.#open.size >= MAX_CONSOLES) {
      const [idlest] = [...this.#open].find(([, { stop }]) => !stop) ?? []
      if (idlest === undefined) throw new Conflict(`${MAX_CONSOLES} consoles are running: stop one first`)
      this.#close(idlest)
    }
    const state = { session: `console-${randomUUID()}`, module }
    this.#open.set(id, state)
    return state
  }

  #rest(id: string, state: ConsoleState): void {
    this.#open.delete(id)
    this.#open.set(id, state)
    state.idle = setTimeout(() => this.#close(id), IDLE_MS).unref()
  }

  #delete({ session, pid }: ConsoleState): void {
    const { client } = this.#host
    // If this fails, the server has gone and has taken the session with it.
    if (pid !== undefined && pid === client.pid) client.request('delete', { session }).catch(() => {})
  }
}

function failure(kind: FailureKind, message: string): CellResult {
  return { ok: false, logs: [], error: { code: '', kind, message } }
}
