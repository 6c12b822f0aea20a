import { invalidValue, plainError } from '../errors'
import { isExiting } from '../process/exit'
import { warnDeprecated } from '../process/warnings'
import { type Callback, validateInteger } from '../validate'
import { AssertionError } from './error'

interface Tracked {
  name: string
  expected: number
  /** Where the tracking began. */
  stack: Error
  calls: object[]
}

export class CallTracker {
  readonly #tracked = new Map<unknown, Tracked>()

  constructor() {
    warnDeprecated('DEP0173', 'assert.CallTracker is deprecated.')
  }

  #find(tracked: unknown): Tracked {
    const found = this.#tracked.get(tracked)
    if (found) return found
    throw invalidValue('tracked', tracked, 'is not a tracked function')
  }

  calls(work: Callback | number = () => {}, expected: unknown = 1): Callback {
    if (isExiting())
      throw plainError('ERR_UNAVAILABLE_DURING_EXIT', 'Cannot call function in process exit handler')
    if (typeof work === 'number') return this.calls(undefined, work)
    validateInteger(expected, 'expected', 1, 2 ** 32 - 1)
    const record: Tracked = { name: work.name || 'calls', expected, stack: new Error(), calls: [] }
    const tracked = new Proxy(work, {
      __proto__: null,
      apply(_target, thisArg, args) {
        record.calls.push(Object.freeze({ thisArg, arguments: Object.freeze(args.slice()) }))
        return Reflect.apply(work, thisArg, args)
      },
    } as ProxyHandler<Callback>)
    this.#tracked.set(tracked, record)
    return tracked
  }

  getCalls(tracked: unknown): readonly object[] {
    return Object.freeze([...this.#find(tracked).calls])
  }

  reset(tracked?: unknown): void {
    for (const record of tracked === undefined ? this.#tracked.values() : [this.#find(tracked)])
      record.calls = []
  }

  report() {
    const unmet = [...this.#tracked.values()].filter(({ calls, expected }) => calls.length !== expected)
    return unmet.map(({ name, expected, stack, calls: { length: actual } }) => {
      const message = `Expected the ${name} function to be executed ${expected} time(s) but was executed ${actual} time(s).`
      return { message, actual, expected, operator: name, stack }
    })
  }

  verify(): void {
    const unmet = this.report()
    if (unmet.length === 0) return
    const message =
      unmet.length === 1 ? unmet[0].message : 'Functions were not called the expected number of times'
    throw new AssertionError({ message, operator: 'verify' })
  }
}
