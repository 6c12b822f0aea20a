// Runs once, when the base image of all sessions is built. Nothing that it loads may touch the
// host, and all of it costs collection time in every session.

import { queueMicrotask as enqueue } from 'cellar:native'
import { Buffer } from './buffer/buffer'
import { defineHidden, defineLazy } from './define'
import { validateFunction } from './validate'

import console = require('../console')
import process = require('../process')
import timers = require('../timers')

require('../events')
require('../fs')

const { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate } = timers

Object.assign(globalThis, {
  global: globalThis,
  setTimeout,
  clearTimeout,
  setInterval,
  clearInterval,
  setImmediate,
  clearImmediate,
  queueMicrotask(callback: unknown) {
    validateFunction(callback, 'callback')
    enqueue(callback)
  },
})
for (const [name, value] of Object.entries({ console, process, Buffer }))
  defineHidden(globalThis, name, value)

Object.defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true })

// The engine's refuses to block.
defineLazy(Atomics, 'wait', () => require('./atomics-wait').wait, false)

for (const name of ['DisplayNames', 'DurationFormat', 'supportedValuesOf'])
  defineLazy(Intl, name, () => require('./intl')[name], false)
for (const name of ['DateTimeFormat', 'NumberFormat'] as const) {
  for (const method of ['formatRange', 'formatRangeToParts'])
    defineLazy(Intl[name].prototype, method, () => require('./intl').rangeMethod(name, method), false)
}

const lazyGlobals: [load: () => Record<string, unknown>, names: string][] = [
  [() => require('./disposable'), 'AsyncDisposableStack DisposableStack SuppressedError'],
  [() => require('./web/abort'), 'AbortController AbortSignal'],
  [() => require('./web/base64'), 'atob btoa'],
  [() => require('./web/blob'), 'Blob File'],
  [() => require('./web/crypto'), 'crypto Crypto CryptoKey SubtleCrypto'],
  [() => require('./web/compression'), 'CompressionStream DecompressionStream'],
  [() => require('./fetch/form-data'), 'FormData'],
  [() => require('./fetch/headers'), 'Headers'],
  [() => require('./fetch/request'), 'Request'],
  [() => require('./fetch/response'), 'Response'],
  [() => require('./fetch/fetch'), 'fetch'],
  [() => require('./web/dom-exception'), 'DOMException'],
  [() => require('./web/encoding'), 'TextEncoder TextDecoder'],
  [() => require('./web/event'), 'Event CustomEvent'],
  [() => require('./web/event-target'), 'EventTarget'],
  [() => require('./web/messaging'), 'BroadcastChannel MessageChannel MessagePort WebSocket'],
  [() => require('./web/socket-events'), 'CloseEvent MessageEvent'],
  [() => require('./web/navigator'), 'navigator Navigator'],
  [
    () => require('./web/performance'),
    'performance Performance PerformanceEntry PerformanceMark PerformanceMeasure',
  ],
  [() => require('./web/observer'), 'PerformanceObserver PerformanceObserverEntryList'],
  [() => require('../url'), 'URLPattern'],
  [() => require('./web/search-params'), 'URLSearchParams'],
  [() => require('./web/url'), 'URL'],
  [
    () => require('../stream/web'),
    'ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest ' +
      'ReadableStreamDefaultController ReadableByteStreamController WritableStream WritableStreamDefaultWriter ' +
      'WritableStreamDefaultController TransformStream TransformStreamDefaultController ' +
      'ByteLengthQueuingStrategy CountQueuingStrategy TextEncoderStream TextDecoderStream',
  ],
]

for (const [load, names] of lazyGlobals) {
  for (const name of names.split(' ')) {
    const isClass = name[0] !== name[0].toLowerCase()
    defineLazy(globalThis, name, () => load()[name], !isClass)
  }
}
for (const name of ['capabilities', 'code'])
  defineLazy(globalThis, name, () => require('./capabilities/index')[name], false)
