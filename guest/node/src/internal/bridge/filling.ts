import type { Realm } from './realm'
import { remotes } from './remote'

/** A callee may fill bytes after it returns: until it calls its callback, or its promise settles. */
export class Filling {
  isOpen = false

  constructor(private readonly sendChanges: () => void) {}

  untilCalled(callback: unknown): void {
    const remote = typeof callback === 'function' ? remotes.get(callback) : undefined
    if (remote === undefined) return
    this.isOpen = true
    remote.beforeCall ??= []
    remote.beforeCall.push(this.#finish)
  }

  untilSettled(result: unknown, realm: Realm): void {
    if (typeof result !== 'object' || result === null || realm.kindOf(result) !== 'Promise') return
    this.isOpen = true
    Promise.prototype.then.call(result, this.#finish, this.#finish)
  }

  readonly #finish = () => {
    if (!this.isOpen) return
    this.isOpen = false
    this.sendChanges()
  }
}
