// Promises and async iterators over the events of an emitter or an event target.

import { queueMicrotask } from 'cellar:native'
import type { EventEmitter } from 'node:events'
import { unstoppable } from '../define'
import { AbortError, invalidType, throwIfAborted } from '../errors'
import { type Callback, validateFunction, validateInteger, validateObject, validateSignal } from '../validate'

export type Source = EventEmitter | EventTarget

export const isEmitter = (source: Source): source is EventEmitter =>
  typeof (source as EventEmitter)?.on === 'function'

/** Listeners that are all removed together. */
class Subscriptions {
  #removers: (() => void)[] = []

  add(source: Source, name: string, listener: Callback): void {
    if (isEmitter(source)) {
      source.on(name, listener)
      this.#removers.push(() => source.removeListener(name, listener))
    } else if (typeof source?.addEventListener === 'function') {
      source.addEventListener(name, listener, { [unstoppable]: true } as object)
      this.#removers.push(() => source.removeEventListener(name, listener))
    } else {
      throw invalidType('emitter', 'an instance of EventEmitter', source)
    }
  }

  addFailures(
    source: Source,
    name: string,
    signal: AbortSignal | undefined,
    fail: (error: unknown) => void,
  ): void {
    if (name !== 'error' && isEmitter(source)) this.add(source, 'error', fail)
    if (signal) this.add(signal, 'abort', () => fail(new AbortError(signal)))
  }

  clear(): void {
    for (const remove of this.#removers.splice(0)) remove()
  }
}

function signalOf(options: { signal?: AbortSignal }): AbortSignal | undefined {
  validateObject(options, 'options')
  validateSignal(options.signal, 'options.signal')
  throwIfAborted(options.signal)
  return options.signal
}

export async function once(
  source: Source,
  name: string,
  options: { signal?: AbortSignal } = {},
): Promise<unknown[]> {
  const signal = signalOf(options)
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions()
    subscriptions.add(source, name, (...args) => {
      subscriptions.clear()
      resolve(args)
    })
    subscriptions.addFailures(source, name, signal, (error) => {
      subscriptions.clear()
      reject(error)
    })
  })
}

interface IterationOptions {
  signal?: AbortSignal
  close?: string[]
  highWaterMark?: number
  lowWaterMark?: number
}

export function on(
  source: Source,
  name: string,
  options: IterationOptions = {},
): AsyncIterableIterator<unknown> {
  return iterateEvents(source, name, options, (args) => args)
}

export function iterateEvents(
  source: Source,
  name: string,
  options: IterationOptions,
  pick: (args: unknown[]) => unknown,
): AsyncIterableIterator<unknown> {
  const signal = signalOf(options)
  const { close = [], highWaterMark = Number.MAX_SAFE_INTEGER, lowWaterMark = 1 } = options
  validateInteger(highWaterMark, 'options.highWaterMark', 1)
  validateInteger(lowWaterMark, 'options.lowWaterMark', 1)
  const flow = source as unknown as { pause(): void; resume(): void }
  const subscriptions = new Subscriptions()
  const readers: PromiseWithResolvers<IteratorResult<unknown>>[] = []
  // Read by index, since `shift` moves every element.
  let values: unknown[] = []
  let taken = 0
  let failure: { error: unknown } | undefined
  let paused = false
  let finished = false

  function finish(): Promise<IteratorResult<unknown>> {
    subscriptions.clear()
    finished = true
    for (const reader of readers.splice(0)) reader.resolve({ value: undefined, done: true })
    return Promise.resolve({ value: undefined, done: true })
  }

  function fail(error: unknown): void {
    if (readers.length > 0) readers.shift()?.reject(error)
    else failure = { error }
    finish()
  }

  function take(): unknown {
    const value = values[taken++]
    if (taken * 2 >= values.length) {
      values = values.slice(taken)
      taken = 0
    }
    if (paused && values.length - taken < lowWaterMark) {
      paused = false
      if (!finished) flow.resume()
    }
    return value
  }

  subscriptions.add(source, name, (...args) => {
    if (readers.length > 0) return readers.shift()?.resolve({ value: pick(args), done: false })
    if (values.push(pick(args)) - taken > highWaterMark && !paused) {
      paused = true
      flow.pause()
    }
  })
  subscriptions.addFailures(source, name, signal, fail)
  for (const closing of close) subscriptions.add(source, closing, finish)

  return {
    next() {
      if (taken < values.length) return Promise.resolve({ value: take(), done: false })
      if (failure) {
        const { error } = failure
        failure = undefined
        return Promise.reject(error)
      }
      if (finished) return finish()
      const reader = Promise.withResolvers<IteratorResult<unknown>>()
      readers.push(reader)
      return reader.promise
    },
    [Symbol.for('nodejs.watermarkData')]: {
      low: lowWaterMark,
      high: highWaterMark,
      get size() {
        return values.length - taken
      },
      get isPaused() {
        return paused
      },
    },
    return: finish,
    throw(error: unknown) {
      if (!(error instanceof Error))
        throw invalidType('EventEmitter.AsyncIterator', 'an instance of Error', error)
      fail(error)
      return finish()
    },
    [Symbol.asyncIterator]() {
      return this
    },
  }
}

export function addAbortListener(signal: AbortSignal, listener: () => void): Disposable {
  validateSignal(signal ?? null, 'signal')
  validateFunction(listener, 'listener')
  if (signal.aborted) queueMicrotask(listener)
  else signal.addEventListener('abort', listener, { once: true, [unstoppable]: true } as object)
  return { [Symbol.dispose]: () => signal.removeEventListener('abort', listener) }
}
