import { unstoppable } from '../internal/define'
import { AbortError, illegalConstructor, throwIfAborted } from '../internal/errors'
import { type Dependant, Immediate, Timeout } from '../internal/timers'
import { validateBoolean, validateNumber, validateObject, validateSignal } from '../internal/validate'

interface Options {
  signal?: AbortSignal
  ref?: boolean
}

function validate(delay: unknown, options: Options): void {
  if (delay !== undefined) validateNumber(delay, 'delay')
  validateObject(options, 'options')
  validateSignal(options.signal, 'options.signal')
  if (options.ref !== undefined) validateBoolean(options.ref, 'options.ref')
  throwIfAborted(options.signal)
}

type Start = (ring: () => void, dependant: Dependant) => Timeout | Immediate

/** Ties a timer to the options. The result cancels it. */
function begin(start: Start, ring: () => void, dependant: Dependant, { signal, ref }: Options): () => void {
  const timer = start(ring, dependant)
  if (ref === false) timer.unref()
  const cancel = () => {
    timer[Symbol.dispose]()
    signal?.removeEventListener('abort', abort)
  }
  const abort = () => {
    cancel()
    dependant.lost(new AbortError(signal as AbortSignal))
  }
  signal?.addEventListener('abort', abort, { [unstoppable]: true } as object)
  return cancel
}

function wait<T>(start: Start, delay: unknown, value: T, options: Options): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>()
  try {
    validate(delay, options)
    const ring = () => {
      cancel()
      resolve(value)
    }
    const cancel = begin(start, ring, { owner: promise, lost: reject }, options)
  } catch (error) {
    reject(error)
  }
  return promise
}

function setTimeout<T>(delay?: number, value?: T, options: Options = {}): Promise<T | undefined> {
  return wait((ring, dependant) => new Timeout(ring, delay, [], false, dependant), delay, value, options)
}

function setImmediate<T>(value?: T, options: Options = {}): Promise<T | undefined> {
  return wait((ring, dependant) => new Immediate(ring, [], dependant), undefined, value, options)
}

function setInterval<T>(delay?: number, value?: T, options: Options = {}): AsyncGenerator<T | undefined> {
  async function* ticks() {
    validate(delay, options)
    let due = 0
    let failure: Error | undefined
    let wake: (() => void) | undefined
    const ring = () => {
      due++
      wake?.()
    }
    const lost = (error: Error) => {
      failure = error
      wake?.()
    }
    const start: Start = (tick, dependant) => new Timeout(tick, delay, [], true, dependant)
    const cancel = begin(start, ring, { owner: iterator, lost }, options)
    try {
      while (failure === undefined) {
        if (due === 0) {
          await new Promise<void>((resolve) => {
            wake = resolve
          })
        }
        for (; due > 0; due--) yield value
      }
      throw failure
    } finally {
      cancel()
    }
  }
  const iterator: AsyncGenerator<T | undefined> = ticks()
  return iterator
}

class Scheduler {
  constructor() {
    throw illegalConstructor()
  }

  wait(delay: number, options?: Options): Promise<unknown> {
    return setTimeout(delay, undefined, options)
  }

  yield(): Promise<unknown> {
    return setImmediate()
  }
}

const scheduler: Scheduler = Object.create(Scheduler.prototype)

export = { setTimeout, setImmediate, setInterval, scheduler }
