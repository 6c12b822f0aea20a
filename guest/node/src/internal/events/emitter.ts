// Not a class: old code calls `EventEmitter.call(this)` or copies the prototype, and streams read
// `_events`.

import { inspect, nextTick } from 'cellar:native'
import type { EventEmitter as NodeEmitter } from 'node:events'
import { plainError } from '../errors'
import { emitWarning } from '../process/warnings'
import { type Callback, validateBoolean, validateFunction, validateNumber } from '../validate'

type Name = string | symbol
/** `listener` is set on the wrapper that `once` makes. */
type Listener = Callback & { listener?: Callback }
type Listeners = Listener[] & { warned?: boolean }

const shapeMode = Symbol('shapeMode')
const capture = Symbol('kCapture')
const errorMonitor = Symbol('events.errorMonitor')
const captureRejectionSymbol = Symbol.for('nodejs.rejection')

interface Emitter extends NodeEmitter {
  /** A lone listener is stored bare. */
  _events: Record<Name, Listener | Listeners | undefined>
  _eventsCount: number
  _maxListeners: number | undefined
  [shapeMode]: boolean
  [capture]: boolean
}

let defaultMaxListeners = 10

function clear(emitter: Emitter): void {
  emitter._events = Object.create(null)
  emitter._eventsCount = 0
}

function stored(emitter: Emitter, name: Name): Listener[] {
  const entry = emitter._events?.[name]
  return entry === undefined ? [] : typeof entry === 'function' ? [entry] : entry.slice()
}

function warnOfLeak(emitter: Emitter, name: Name, listeners: Listeners): void {
  const max = emitter._maxListeners ?? defaultMaxListeners
  if (max === 0 || listeners.length <= max || listeners.warned) return
  listeners.warned = true
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${listeners.length} ${String(name)} listeners added to ` +
      `${inspect(emitter, { depth: -1 })}. MaxListeners is ${max}. Use emitter.setMaxListeners() to increase limit`,
  )
  const details = { name: 'MaxListenersExceededWarning', emitter, type: name, count: listeners.length }
  emitWarning(Object.assign(warning, details))
}

function add(emitter: Emitter, name: Name, listener: Listener, first: boolean): Emitter {
  validateFunction(listener, 'listener')
  if (emitter._events === undefined) clear(emitter)
  else if (emitter._events.newListener !== undefined)
    emitter.emit('newListener', name, listener.listener ?? listener)
  const entry = emitter._events[name]
  if (entry === undefined) {
    emitter._events[name] = listener
    emitter._eventsCount++
    return emitter
  }
  const listeners = typeof entry === 'function' ? [entry] : entry
  if (first) listeners.unshift(listener)
  else listeners.push(listener)
  emitter._events[name] = listeners
  warnOfLeak(emitter, name, listeners)
  return emitter
}

function wrapOnce(emitter: Emitter, name: Name, listener: Callback): Listener {
  validateFunction(listener, 'listener')
  let fired = false
  function onceWrapper(...args: unknown[]): unknown {
    if (fired) return undefined
    fired = true
    emitter.removeListener(name, onceWrapper)
    return listener.apply(emitter, args)
  }
  onceWrapper.listener = listener
  return onceWrapper
}

function routeRejection(emitter: Emitter, result: unknown, name: Name, args: unknown[]): void {
  const report = (error: unknown) => {
    const handler = Reflect.get(emitter, captureRejectionSymbol)
    if (typeof handler === 'function') return handler.call(emitter, error, name, ...args)
    // An error listener that rejects in turn must not loop.
    emitter[capture] = false
    try {
      emitter.emit('error', error)
    } finally {
      emitter[capture] = true
    }
  }
  try {
    const then = (result as Partial<PromiseLike<unknown>> | null)?.then
    if (typeof then === 'function') then.call(result, undefined, (error) => nextTick(() => report(error)))
  } catch (error) {
    emitter.emit('error', error)
  }
}

function unhandled(error: unknown): unknown {
  if (error instanceof Error) return error
  let shown: unknown
  try {
    shown = inspect(error)
  } catch {
    shown = error
  }
  return Object.assign(plainError('ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`), {
    context: error,
  })
}

const methods: Record<PropertyKey, unknown> & ThisType<Emitter> = {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  setMaxListeners(count: unknown) {
    validateNumber(count, 'setMaxListeners', 0)
    this._maxListeners = count
    return this
  },

  getMaxListeners() {
    return this._maxListeners ?? defaultMaxListeners
  },

  emit(name: Name, ...args: unknown[]) {
    if (name === 'error' && this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args)
    const entry = this._events?.[name]
    if (entry === undefined) {
      if (name === 'error') throw unhandled(args[0])
      return false
    }
    const listeners = typeof entry === 'function' ? [entry] : entry.slice()
    for (let index = 0; index < listeners.length; index++) {
      const result = listeners[index].apply(this, args)
      if (result !== undefined && this[capture]) routeRejection(this, result, name, args)
    }
    return true
  },

  addListener(name: Name, listener: Listener) {
    return add(this, name, listener, false)
  },

  prependListener(name: Name, listener: Listener) {
    return add(this, name, listener, true)
  },

  once(name: Name, listener: Listener) {
    this.on(name, wrapOnce(this, name, listener))
    return this
  },

  prependOnceListener(name: Name, listener: Listener) {
    this.prependListener(name, wrapOnce(this, name, listener))
    return this
  },

  removeListener(name: Name, listener: Listener) {
    validateFunction(listener, 'listener')
    const entry = this._events?.[name]
    if (entry === undefined) return this
    const listeners = typeof entry === 'function' ? [entry] : entry
    const index = listeners.findLastIndex((known) => known === listener || known.listener === listener)
    if (index < 0) return this
    const [removed] = listeners.splice(index, 1)
    if (listeners.length === 1) this._events[name] = listeners[0]
    if (listeners.length === 0) {
      delete this._events[name]
      this._eventsCount--
    }
    if (this._events.removeListener !== undefined)
      this.emit('removeListener', name, removed.listener ?? removed)
    return this
  },

  removeAllListeners(...given: Name[]) {
    if (this._events === undefined) return this
    const others = () => this.eventNames().filter((name) => name !== 'removeListener')
    for (const name of given.length > 0 ? [given[0]] : [...others(), 'removeListener']) {
      if (this._events.removeListener !== undefined) {
        for (const listener of stored(this, name).reverse()) this.removeListener(name, listener)
      } else if (this._events[name] !== undefined) {
        delete this._events[name]
        this._eventsCount--
      }
    }
    return this
  },

  listeners(name: Name) {
    return stored(this, name).map((known) => known.listener ?? known)
  },

  rawListeners(name: Name) {
    return stored(this, name)
  },

  listenerCount(name: Name, listener?: Listener) {
    if (listener)
      return stored(this, name).filter((known) => known === listener || known.listener === listener).length
    const entry = this._events?.[name]
    return entry === undefined ? 0 : typeof entry === 'function' ? 1 : entry.length
  },

  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : []
  },
}

function EventEmitter(this: Emitter, options?: { captureRejections?: boolean }): void {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) clear(this)
  this._maxListeners = this._maxListeners || undefined
  this[shapeMode] = false
  if (options?.captureRejections) validateBoolean(options.captureRejections, 'options.captureRejections')
  this[capture] = options?.captureRejections || EventEmitter.prototype[capture]
}

Object.assign(EventEmitter.prototype, methods, { on: methods.addListener, off: methods.removeListener })
Object.defineProperty(EventEmitter.prototype, capture, { value: false, writable: true })
Object.assign(EventEmitter, { EventEmitter, usingDomains: false, captureRejectionSymbol, errorMonitor })
Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => EventEmitter.prototype[capture],
    set(value: unknown) {
      validateBoolean(value, 'EventEmitter.captureRejections')
      EventEmitter.prototype[capture] = value
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(count: unknown) {
      validateNumber(count, 'defaultMaxListeners', 0)
      defaultMaxListeners = count
    },
  },
})

export = EventEmitter as unknown as typeof NodeEmitter
