// The objects that each side holds of the other's, and their release.

import type { Wire } from './protocol'

const FIRST_SWEEP = 500

interface Export {
  id: number
  value: object | symbol
  /** How often it was sent and not released. A release may cross a frame that sends it again. */
  count: number
  /** How it is written, once it has crossed as a proxy. */
  wire?: Wire[]
}

export class Exports {
  #lastId = 0
  readonly byId = new Map<number, Export>()
  readonly byValue = new Map<unknown, Export>()

  /** Notes that the value is being sent. */
  add(value: object | symbol): Export {
    let entry = this.byValue.get(value)
    if (entry === undefined) {
      entry = { id: ++this.#lastId, value, count: 0 }
      this.byId.set(entry.id, entry)
      this.byValue.set(value, entry)
    }
    entry.count++
    return entry
  }

  get(id: number): unknown {
    return (this.byId.get(id) as Export).value
  }

  /** Takes ids and counts in turn. */
  release(released: number[]): void {
    for (let at = 0; at < released.length; at += 2) {
      const entry = this.byId.get(released[at]) as Export
      entry.count -= released[at + 1]
      if (entry.count > 0) continue
      this.byId.delete(entry.id)
      this.byValue.delete(entry.value)
    }
  }

  clear(): void {
    this.byId.clear()
    this.byValue.clear()
  }
}

export class Imports {
  readonly #entries = new Map<number, { standIn: WeakRef<object>; count: number }>()
  #sweepAt = FIRST_SWEEP
  /** The table has doubled since the last sweep. A session has no finalizers to say when to look. */
  needsSweep = false

  /** Notes that the id has arrived, and gives what stands for it if anything still does. */
  receive(id: number): object | undefined {
    const entry = this.#entries.get(id)
    if (entry === undefined) return undefined
    entry.count++
    return entry.standIn.deref()
  }

  /** Follows a `receive` that gave nothing. */
  add<T extends object>(id: number, standIn: T): T {
    this.#entries.set(id, { standIn: new WeakRef(standIn), count: this.#entries.get(id)?.count ?? 1 })
    if (this.#entries.size > this.#sweepAt) this.needsSweep = true
    return standIn
  }

  /** Drops what has been collected, and gives the list for `Exports.release`. */
  sweep(): number[] {
    const released: number[] = []
    this.#entries.forEach(({ standIn, count }, id) => {
      if (standIn.deref() !== undefined) return
      released.push(id, count)
      this.#entries.delete(id)
    })
    this.#sweepAt = Math.max(FIRST_SWEEP, this.#entries.size * 2)
    this.needsSweep = false
    return released
  }

  standIns(): object[] {
    return [...this.#entries.values()].flatMap(({ standIn }) => [standIn.deref()]).filter((value) => !!value)
  }

  clear(): void {
    this.#entries.clear()
  }
}
