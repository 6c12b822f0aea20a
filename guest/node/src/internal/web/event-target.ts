import { unstoppable } from '../define'
import { invalidThis, invalidType, missingArguments, plainError, throwLater } from '../errors'
import { validateObject, validateSignal } from '../validate'
import { dispatchOf, Event } from './event'
import { defineInterface } from './interface'

type Handler = ((event: Event) => unknown) | { handleEvent?(event: Event): unknown }

interface ListenerOptions {
  capture?: boolean
  once?: boolean
  passive?: boolean
  signal?: AbortSignal
  [unstoppable]?: boolean
}

interface Listener {
  callback: Handler
  capture: boolean
  once: boolean
  passive: boolean
  removed: boolean
  isUnstoppable: boolean
}

interface State {
  /** A list is replaced and never changed, so a dispatch may walk it while listeners come and go. */
  listeners: Map<string, Listener[]>
  maxListeners?: number
}

const states = new WeakMap<object, State>()

export const stateOf = (target: unknown) => states.get(target as object)

function listenersOf(target: unknown): State['listeners'] {
  const state = stateOf(target)
  if (state) return state.listeners
  throw invalidThis('EventTarget')
}

function toListenerOptions(options: unknown): ListenerOptions {
  if (typeof options === 'boolean') return { capture: options }
  if (options === undefined || options === null) return {}
  validateObject(options, 'options')
  return options
}

function notify(target: EventTarget, { callback }: Listener, event: Event): void {
  try {
    const result =
      typeof callback === 'function' ? callback.call(target, event) : callback.handleEvent?.(event)
    if (result instanceof Promise) result.catch(throwLater)
  } catch (error) {
    throwLater(error)
  }
}

export class EventTarget {
  constructor() {
    states.set(this, { listeners: new Map() })
  }

  addEventListener(type: unknown, callback: Handler | null, options?: unknown): void {
    const listeners = listenersOf(this)
    if (arguments.length < 2) throw missingArguments('type', 'listener')
    const {
      capture = false,
      once = false,
      passive = false,
      signal,
      [unstoppable]: isUnstoppable = false,
    } = toListenerOptions(options)
    validateSignal(signal, 'options.signal')
    if (callback === null || callback === undefined) return
    if (Object(callback) !== callback) throw invalidType('listener', 'an instance of EventListener', callback)
    const known = listeners.get(`${type}`) ?? []
    const listener = { callback, capture: Boolean(capture), once, passive, removed: false, isUnstoppable }
    if (
      signal?.aborted ||
      known.some((other) => other.callback === callback && other.capture === listener.capture)
    )
      return
    listeners.set(`${type}`, [...known, listener])
    signal?.addEventListener('abort', () => this.removeEventListener(type, callback, listener.capture), {
      once: true,
    })
  }

  removeEventListener(type: unknown, callback: Handler | null, options?: unknown): void {
    const listeners = listenersOf(this)
    if (arguments.length < 2) throw missingArguments('type', 'listener')
    const capture = Boolean(toListenerOptions(options).capture)
    const known = listeners.get(`${type}`) ?? []
    const listener = known.find((other) => other.callback === callback && other.capture === capture)
    if (listener === undefined) return
    listener.removed = true
    listeners.set(
      `${type}`,
      known.filter((other) => other !== listener),
    )
  }

  dispatchEvent(event: Event): boolean {
    const listeners = listenersOf(this)
    if (arguments.length === 0) throw missingArguments('event')
    if (!(event instanceof Event)) throw invalidType('event', 'an instance of Event', event)
    const dispatch = dispatchOf(event)
    if (dispatch.isActive)
      throw plainError('ERR_EVENT_RECURSION', `The event "${event.type}" is already being dispatched`)
    dispatch.target = this
    dispatch.isActive = true
    for (const listener of listeners.get(event.type) ?? []) {
      if (listener.removed || (dispatch.stoppedImmediately && !listener.isUnstoppable)) continue
      if (listener.once) this.removeEventListener(event.type, listener.callback, listener.capture)
      dispatch.inPassiveListener = listener.passive
      notify(this, listener, event)
    }
    dispatch.inPassiveListener = false
    dispatch.isActive = false
    return !event.defaultPrevented
  }
}

defineInterface(EventTarget, [])
