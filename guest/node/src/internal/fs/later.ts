// Derives the callback and promise forms of a blocking call. The work is done at once, and its
// outcome is handed over on a later turn.

import { named } from '../define'
import { throwIfAborted } from '../errors'
import { onNextTurn } from '../timers'
import { validateFunction } from '../validate'

type Operation = (...args: never[]) => unknown

/** Node throws these at once, where it passes other failures to the callback. */
const isMisuse = (error: unknown) => error instanceof TypeError || error instanceof RangeError

const singleResult = (result: unknown) => (result === undefined ? [] : [result])

export function callbackForm(
  name: string,
  operation: Operation,
  toResults: (result: never) => unknown[] = singleResult,
) {
  return named(name, (...args: unknown[]): void => {
    const callback = args.length > 1 || typeof args[0] === 'function' ? args.pop() : undefined
    validateFunction(callback, 'cb')
    let outcome: unknown[]
    try {
      outcome = [null, ...toResults(operation(...(args as never[])) as never)]
    } catch (error) {
      if (isMisuse(error)) throw error
      outcome = [error]
    }
    onNextTurn(() => callback(...outcome))
  })
}

export function later<T>(work: () => T): Promise<T> {
  return new Promise((resolve, reject) => {
    try {
      const result = work()
      onNextTurn(() => resolve(result))
    } catch (error) {
      if (isMisuse(error)) reject(error)
      else onNextTurn(() => reject(error))
    }
  })
}

/** With a signal the work waits a turn, so that an abort which follows the call still prevents it. */
export function laterUnlessAborted<T>(signal: AbortSignal | undefined, work: () => T): Promise<T> {
  if (signal === undefined) return later(work)
  return later(() => throwIfAborted(signal)).then(() => {
    throwIfAborted(signal)
    return work()
  })
}

export function promiseForm(name: string, operation: Operation) {
  return named(name, (...args: unknown[]) => later(() => operation(...(args as never[]))))
}

/** The callback form of work that has to wait for something. */
export function callbackFormOfPromise(name: string, start: (...args: never[]) => Promise<unknown>) {
  return named(name, (...args: unknown[]): void => {
    const callback = args.pop()
    validateFunction(callback, 'cb')
    start(...(args as never[])).then(
      (result) => onNextTurn(() => callback(null, ...singleResult(result))),
      (error) => onNextTurn(() => callback(error)),
    )
  })
}
