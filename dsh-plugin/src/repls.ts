// Gives each agent its own REPL, from its creation to its disposal.
import { messageOf } from './errors.ts'
import { Repl, type ReplOwner, type Surroundings } from './repl.ts'
import { ReplView } from './view.ts'

export class Repls {
  readonly #around: Surroundings
  readonly #open = new Map<string, Repl>()
  readonly #views = new Map<string, ReplView>()

  constructor(around: Surroundings) {
    this.#around = around
  }

  of(owner: ReplOwner): Repl {
    let repl = this.#open.get(owner.id)
    if (!repl) {
      repl = new Repl(owner, this.viewOf(owner.id), this.#around)
      this.#open.set(owner.id, repl)
    }
    return repl
  }

  find(id: string): Repl | undefined {
    return this.#open.get(id)
  }

  viewOf(id: string): ReplView {
    const view = this.#views.get(id) ?? new ReplView(id, this.#around)
    this.#views.set(id, view)
    return view
  }

  async release(id: string): Promise<void> {
    const repl = this.#open.get(id)
    this.#open.delete(id)
    // Unloading would be the end of these variables, and a message may wake their agent.
    if (this.#views.get(id)?.isOnlyInMemory && repl?.owner.isResumable()) return
    this.#views.delete(id)
    try {
      await repl?.release()
    } catch (error) {
      this.#around.warn(`could not release the REPL of ${id}: ${messageOf(error)}`)
    }
  }

  /** Agents that are alive at exit are never disposed, so those that cannot come back are deleted here. */
  async stop(): Promise<void> {
    const gone = [...this.#open.values()].filter(({ owner }) => !owner.isResumable())
    this.#open.clear()
    await Promise.allSettled([...gone.map((repl) => repl.delete()), this.#around.client.stop()])
  }
}
