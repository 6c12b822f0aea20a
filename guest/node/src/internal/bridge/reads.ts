// What the session has read from Node's objects during one turn.

import type { Copies } from './copies'
import type { Remote } from './remote'

/** Node remembers the originals of more reads than this. */
const MAX_BORROWED = 64
/** This many of the latest copies are compared before each request, if they are small. */
const RECENT = 4
const SMALL = 64

interface Borrowed {
  serial: number
  copies: Copies
  isSmall: boolean
  isNew: boolean
}

export class Reads {
  /** Values that Node has promised to keep, which saves a method call half of its cost. */
  readonly stable = new Map<Remote, Map<PropertyKey, { value: unknown; borrowed?: Borrowed }>>()
  /** Plain data that was read from a property, so that `server.options.limit = 1` reaches Node. */
  borrowed: Borrowed[] = []

  constructor(private readonly writeBack: (serial: number, copies: Copies) => void) {}

  borrow(serial: number, copies: Copies): Borrowed {
    if (this.borrowed.length >= MAX_BORROWED) this.finish()
    const size = copies.list.reduce((sum, copy) => sum + copy.contents.length, 0)
    const borrowed = { serial, copies, isSmall: size <= SMALL && !copies.hasBytes(), isNew: true }
    this.borrowed.push(borrowed)
    return borrowed
  }

  remember(remote: Remote, key: PropertyKey, value: unknown, borrowed: Borrowed | undefined): void {
    this.stable.set(remote, (this.stable.get(remote) ?? new Map()).set(key, { value, borrowed }))
  }

  /** Makes a copy that is read again the latest. */
  touch(borrowed: Borrowed): void {
    if (!borrowed.isSmall || this.borrowed.at(-1) === borrowed) return
    this.borrowed = [...this.borrowed.filter((other) => other !== borrowed), borrowed]
    borrowed.isNew = true
  }

  writeBackRecent(): void {
    const { borrowed } = this
    for (let at = borrowed.length - 1; at >= 0; at--) {
      const entry = borrowed[at]
      const isRecent = at >= borrowed.length - RECENT
      if (!isRecent && !entry.isNew) return
      if (entry.isNew || entry.isSmall) {
        entry.isNew = false
        this.writeBack(entry.serial, entry.copies)
      }
    }
  }

  finish(): void {
    this.stable.clear()
    for (const { serial, copies } of this.borrowed.splice(0)) this.writeBack(serial, copies)
  }
}
