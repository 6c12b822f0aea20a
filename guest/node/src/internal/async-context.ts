// The stores of `AsyncLocalStorage`. The engine carries them across promises and ticks, and the
// library across timers and messages.

import { asyncContext, setAsyncContext } from 'cellar:native'

/** Each storage's store. It is replaced and never changed. */
export type Context = ReadonlyMap<object, unknown> | undefined

/** Until a store is first entered, timers need not ask. */
let isInUse = false

export const currentContext = () => (isInUse ? (asyncContext() as Context) : undefined)

export function enter(context: Context): void {
  isInUse ||= context !== undefined
  if (isInUse) setAsyncContext(context)
}

export function within<T>(context: Context, work: () => T): T {
  const outer = currentContext()
  enter(context)
  try {
    return work()
  } finally {
    enter(outer)
  }
}

/** Makes `callback` run with the present stores. */
export function inThisContext<A>(callback: (argument: A) => void): (argument?: A) => void {
  if (!isInUse) return callback as (argument?: A) => void
  const context = currentContext()
  return (argument) => within(context, () => callback(argument as A))
}
