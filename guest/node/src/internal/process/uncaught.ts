// The `uncaughtException` and `unhandledRejection` events of `process`.

import { onUncaught } from 'cellar:native'
import type { EventEmitter } from 'node:events'
import { defineHidden } from '../define'
import { invalidType, plainError } from '../errors'

const events: unknown[] = ['uncaughtException', 'uncaughtExceptionMonitor', 'unhandledRejection']

/** Asks for reports only once there is a listener, since each one costs a call. */
export function reportUncaughtTo(process: EventEmitter): void {
  let capture: ((error: unknown) => void) | null = null

  function offer(error: unknown, promise?: Promise<unknown>): boolean {
    if (promise && process.emit('unhandledRejection', error, promise)) return true
    const origin = promise ? 'unhandledRejection' : 'uncaughtException'
    process.emit('uncaughtExceptionMonitor', error, origin)
    capture?.(error)
    return capture !== null || process.emit('uncaughtException', error, origin)
  }

  Object.assign(process, {
    hasUncaughtExceptionCaptureCallback: () => capture !== null,

    setUncaughtExceptionCaptureCallback(callback: unknown) {
      if (callback !== null && typeof callback !== 'function')
        throw invalidType('fn', 'of type function or null', callback)
      if (callback && capture) {
        const message =
          '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active'
        throw plainError('ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message)
      }
      capture = callback as typeof capture
      onUncaught(offer)
    },
  })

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
