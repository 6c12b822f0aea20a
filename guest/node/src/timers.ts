import { defineLazy, promisifyCustom } from './internal/define'
import { livesInNode } from './internal/forward'
import { Immediate, Timeout, timeoutsById } from './internal/timers'
import { validateFunction } from './internal/validate'

const timers = {
  setTimeout(callback: unknown, delay?: unknown, ...args: unknown[]): Timeout {
    validateFunction(callback, 'callback')
    return new Timeout(callback, delay, args, false)
  },

  clearTimeout(timer: unknown): void {
    // A package that runs in Node may have made it.
    if (timer instanceof Timeout || (livesInNode(timer) && Object(timer)._onTimeout))
      (timer as Timeout).close()
    else if (typeof timer === 'number' || typeof timer === 'string') timeoutsById.get(`${timer}`)?.close()
  },

  setImmediate(callback: unknown, ...args: unknown[]): Immediate {
    validateFunction(callback, 'callback')
    return new Immediate(callback, args)
  },

  clearImmediate(immediate: unknown): void {
    if (immediate instanceof Immediate) immediate[Symbol.dispose]()
  },

  setInterval(callback: unknown, delay?: unknown, ...args: unknown[]): Timeout {
    validateFunction(callback, 'callback')
    return new Timeout(callback, delay, args, true)
  },

  clearInterval(timer: unknown): void {
    timers.clearTimeout(timer)
  },
}

defineLazy(timers, 'promises', () => require('./timers/promises'))
for (const name of ['setTimeout', 'setImmediate'] as const) {
  Object.defineProperty(timers[name], promisifyCustom, {
    enumerable: true,
    get: () => require('./timers/promises')[name],
  })
}

export = timers
