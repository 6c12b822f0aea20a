// The `uncaughtException` and `unhandledRejection` events of `process`.

import { onUncaught } from 'cellar:native'
import type { EventEmitter } from 'node:events'
import { defineHidden } from '../define'

const events: unknown[] = ['uncaughtException', 'uncaughtExceptionMonitor', 'unhandledRejection']

/** Asks for reports only once there is a listener, since each one costs a call. */
export function reportUncaughtTo(process: EventEmitter): void {
  function offer(error: unknown, promise?: Promise<unknown>): boolean {
    if (promise && process.emit('unhandledRejection', error, promise)) return true
    const origin = promise ? 'unhandledRejection' : 'uncaughtException'
    process.emit('uncaughtExceptionMonitor', error, origin)
    return process.emit('uncaughtException', error, origin)
  }

  // Not through `newListener`, which `removeAllListeners` would undo.
  const prototype = Object.getPrototypeOf(process)
  for (const method of ['on', 'addListener', 'prependListener'] as const) {
    const add = process[method]
    defineHidden(prototype, method, function (this: EventEmitter, name: string, listener: () => void) {
      if (events.includes(name)) onUncaught(offer)
      return add.call(this, name, listener)
    })
  }
}
