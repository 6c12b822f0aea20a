// The events that sockets and ports dispatch, for packages that implement one.

import { named } from '../define'
import { Event } from './event'
import { defineInterface } from './interface'

type Arguments = ConstructorParameters<typeof Event>

/** A subclass of `Event` with a read-only property for each of `defaults`, which its options may set. */
function eventWith(name: string, defaults: Record<string, unknown>) {
  class Detailed extends Event {
    readonly #details: Record<string, unknown>

    static {
      for (const key of Object.keys(defaults)) {
        const get = function (this: Detailed) {
          return this.#details[key]
        }
        Object.defineProperty(Detailed.prototype, key, { get, configurable: true })
      }
    }

    constructor(...args: Arguments) {
      super(...args)
      const given = Object(args[1])
      this.#details = Object.fromEntries(
        Object.entries(defaults).map(([key, usual]) => [key, given[key] ?? usual]),
      )
    }
  }
  defineInterface(named(name, Detailed))
  return Detailed
}

export const CloseEvent = eventWith('CloseEvent', { wasClean: false, code: 0, reason: '' })

export const MessageEvent = eventWith('MessageEvent', {
  data: null,
  origin: '',
  lastEventId: '',
  source: null,
  ports: Object.freeze([]),
})
