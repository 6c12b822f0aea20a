// Gives each agent its own Cellar session, and follows the agent through fork and disposal.
import type { CellarClient, RunHooks } from './cellar/client.ts'
import type { CellResult, FailureKind, Json, RunParams } from './cellar/protocol.ts'
import { RequestRefused, ServerLost } from './cellar/server.ts'
import { messageOf } from './errors.ts'

export interface ReplOwner {
  /** Stays the same across restarts, and names the Cellar session. */
  id: string
  /** For a fork: its parent, and the labels of the cells in the history that it took, oldest first. */
  inheritance(): { parent: string; labels: string[] } | undefined
  /** Whether the agent can be woken again once it has been disposed. */
  isResumable(): boolean
}

export interface Cell extends RunHooks {
  owner: ReplOwner
  params: Omit<RunParams, 'session'>
}

export interface Outcome {
  logs: string[]
  value?: Json
  error?: { kind: FailureKind; message: string }
}

interface Repl {
  owner: ReplOwner
  /** Settles when the session can run cells, with any notes for the model's next result. */
  ready: Promise<string[]>
}

export class Repls {
  readonly #client: CellarClient
  readonly #warn: (message: string) => void
  readonly #open = new Map<string, Repl>()

  constructor(client: CellarClient, warn: (message: string) => void) {
    this.#client = client
    this.#warn = warn
  }

  /** Forks at once, because the parent keeps only so much history and may be deleted. */
  agentCreated(owner: ReplOwner): void {
    if (owner.inheritance()) this.#replOf(owner)
  }

  async agentDisposed(id: string): Promise<void> {
    const repl = this.#open.get(id)
    if (!repl) return
    this.#open.delete(id)
    try {
      await repl.ready
      if (!repl.owner.isResumable()) await this.#client.request('delete', { session: id })
      else if (this.#client.pid !== undefined) await this.#client.request('close', { session: id })
    } catch (error) {
      this.#warn(`could not release the REPL of ${id}: ${messageOf(error)}`)
    }
  }

  async run({ owner, params, ...hooks }: Cell): Promise<Outcome> {
    const notes = (await unlessAborted(this.#replOf(owner).ready, hooks.signal))?.splice(0)
    if (!notes) return { logs: [], error: { kind: 'abort', message: 'cancelled before the cell started' } }
    const outcome = await this.#client.run({ session: owner.id, ...params }, hooks).then(outcomeOf, failureOf)
    return { ...outcome, logs: [...notes, ...outcome.logs] }
  }

  /** Agents that are alive at exit are never disposed, so those that cannot come back are deleted here. */
  async stop(): Promise<void> {
    const gone = [...this.#open.values()].filter(({ owner }) => !owner.isResumable())
    this.#open.clear()
    const deletions = gone.map(({ owner }) => this.#client.request('delete', { session: owner.id }))
    await Promise.allSettled([...deletions, this.#client.stop()])
  }

  #replOf(owner: ReplOwner): Repl {
    let repl = this.#open.get(owner.id)
    if (!repl) {
      const ready = this.#inherit(owner).then(
        () => [],
        (error) => [`note: variables from before this session was forked are gone (${messageOf(error)})`],
      )
      repl = { owner, ready }
      this.#open.set(owner.id, repl)
    }
    return repl
  }

  async #inherit(owner: ReplOwner): Promise<void> {
    const inheritance = owner.inheritance()
    if (!inheritance) return
    const { sessions } = await this.#client.request('sessions', {})
    if (sessions.some(({ name }) => name === owner.id)) return

    // A call that was refused or lost left no label, so the state is that of the call before it.
    let refusal: RequestRefused | undefined
    for (const label of inheritance.labels.toReversed()) {
      try {
        await this.#client.request('fork', { session: inheritance.parent, to: owner.id, label })
        return
      } catch (error) {
        if (!(error instanceof RequestRefused)) throw error
        refusal ??= error
      }
    }
    throw refusal
  }
}

async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T | undefined> {
  if (signal?.aborted) return undefined
  const aborted = Promise.withResolvers<undefined>()
  const onAbort = () => aborted.resolve(undefined)
  signal?.addEventListener('abort', onAbort)
  try {
    return await Promise.race([work, aborted.promise])
  } finally {
    signal?.removeEventListener('abort', onAbort)
  }
}

function outcomeOf({ value, text, logs, error }: CellResult): Outcome {
  if (error) return { logs, error: { kind: error.kind, message: error.message } }
  const shown = text ?? value
  return shown === undefined ? { logs } : { logs, value: shown }
}

function failureOf(error: unknown): Outcome {
  const advice =
    error instanceof ServerLost
      ? 'The cell gave no result, though any files it wrote and tools it called stay done. ' +
        'The next call starts Cellar again, with the variables of earlier cells.'
      : 'The cell did not run.'
  return { logs: [], error: { kind: 'worker-exit', message: `${messageOf(error)}\n${advice}` } }
}
