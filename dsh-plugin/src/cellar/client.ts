// A client of `cellar serve` that starts the server on demand, and again after it dies.
import { messageOf } from '../errors.ts'
import type { CellResult, Json, Method, Params, Result, RunParams, ToolCall } from './protocol.ts'
import { type Launch, Server, ServerLost } from './server.ts'

export interface RunHooks {
  callTool?: (name: string, args: Json) => Promise<Json>
  signal?: AbortSignal
}

const CANCEL_GRACE_MS = 10_000

export class CellarClient {
  readonly #launch: Launch
  /** Each session's unfinished cells, in order. Tool calls come from the first. */
  readonly #cells = new Map<string, RunHooks[]>()
  #server: Server | undefined
  #stopped = false

  constructor(launch: Launch) {
    this.#launch = launch
  }

  /** The server's process id, or `undefined` while there is no server. */
  get pid(): number | undefined {
    return this.#server?.alive ? this.#server.pid : undefined
  }

  async request<M extends Exclude<Method, 'run'>>(method: M, params: Params<M>): Promise<Result<M>> {
    return this.#liveServer().request(method, params)
  }

  /** Runs a cell. A failed cell is a result: this rejects only with `RequestRefused` or `ServerLost`. */
  async run(params: RunParams, hooks: RunHooks = {}): Promise<CellResult> {
    const { session } = params
    const { signal } = hooks
    const server = this.#liveServer()
    const result = server.request('run', params)

    const queue = this.#cells.get(session) ?? []
    queue.push(hooks)
    this.#cells.set(session, queue)

    let watchdog: NodeJS.Timeout | undefined
    const cancel = () => {
      server.notify('cancel', { session })
      // The caller waits for this cell, so a hung server must not outlast a cancel.
      watchdog = setTimeout(() => server.abandon('did not answer a cancel, and was killed'), CANCEL_GRACE_MS)
    }
    if (signal?.aborted) cancel()
    else signal?.addEventListener('abort', cancel)

    try {
      return await result
    } finally {
      clearTimeout(watchdog)
      signal?.removeEventListener('abort', cancel)
      queue.splice(queue.indexOf(hooks), 1)
      if (queue.length === 0) this.#cells.delete(session)
    }
  }

  /** Cancels every cell and ends the server for good. */
  async stop(): Promise<void> {
    this.#stopped = true
    for (const session of this.#cells.keys()) this.#server?.notify('cancel', { session })
    await this.#server?.stop()
  }

  #liveServer(): Server {
    if (this.#stopped) throw new ServerLost('cellar serve has been shut down')
    if (this.#server?.alive) return this.#server
    try {
      this.#server = new Server(this.#launch, (call) => this.#callTool(call))
      return this.#server
    } catch (error) {
      // `spawn` throws for some failures and emits others.
      throw new ServerLost(`cellar serve could not start: ${messageOf(error)}`)
    }
  }

  #callTool({ session, name, args }: ToolCall): Promise<Json> {
    const callTool = this.#cells.get(session)?.[0]?.callTool
    if (!callTool) throw new Error(`no running cell can call the tool ${name}`)
    return callTool(name, args)
  }
}
