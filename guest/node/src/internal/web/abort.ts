import { illegalConstructor, invalidType, typeError } from '../errors'
import { Timeout } from '../timers'
import { validateInteger } from '../validate'
import { DOMException } from './dom-exception'
import { dispatchOf, Event } from './event'
import { EventTarget, stateOf } from './event-target'
import { defineInterface, internalKey } from './interface'

const defaultReason = () => new DOMException('This operation was aborted', 'AbortError')

let abortSignal: (signal: AbortSignal, reason: unknown) => void

export class AbortSignal extends EventTarget {
  #aborted = false
  #reason: unknown
  #handler: ((event: Event) => unknown) | null | undefined
  /** The signals that `any` made from this one. */
  readonly #followers = new Set<AbortSignal>()
  /** If `any` made this one, the signals that it follows, none of which follows another. */
  #roots: AbortSignal[] | undefined

  static {
    abortSignal = (signal, reason) => {
      // All are marked before any listener runs.
      for (const aborted of signal.#mark(reason)) {
        const event = new Event('abort')
        dispatchOf(event).isTrusted = true
        aborted.dispatchEvent(event)
      }
    }
  }

  constructor(key?: symbol) {
    if (key !== internalKey) throw illegalConstructor()
    super()
    Object.assign(stateOf(this) as object, { maxListeners: 0 })
  }

  #mark(reason: unknown): AbortSignal[] {
    if (this.#aborted) return []
    this.#aborted = true
    this.#reason = reason
    // A root may live for long, and must not keep all that ever followed it.
    for (const root of this.#roots ?? []) root.#followers.delete(this)
    return [this, ...[...this.#followers].flatMap((follower) => follower.#mark(reason))]
  }

  get aborted(): boolean {
    return this.#aborted
  }

  get reason(): unknown {
    return this.#reason
  }

  get onabort() {
    return this.#handler ?? null
  }

  set onabort(handler) {
    if (this.#handler === undefined) this.addEventListener('abort', (event) => this.#handler?.(event))
    this.#handler = typeof handler === 'function' ? handler : null
  }

  throwIfAborted(): void {
    if (this.#aborted) throw this.#reason
  }

  static abort(reason: unknown = defaultReason()): AbortSignal {
    const signal = new AbortSignal(internalKey)
    signal.#mark(reason)
    return signal
  }

  /** If its timer is lost the signal aborts with that loss, since it could never abort otherwise. */
  static timeout(delay: unknown): AbortSignal {
    validateInteger(delay, 'delay', 0, 2 ** 32 - 1)
    const signal = new AbortSignal(internalKey)
    const abort = (reason: unknown) => abortSignal(signal, reason)
    const expire = () => abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'))
    new Timeout(expire, delay, [], false, { owner: signal, lost: abort }).unref()
    return signal
  }

  static any(signals: Iterable<unknown>): AbortSignal {
    if (typeof signals !== 'object' || typeof signals?.[Symbol.iterator] !== 'function') {
      throw typeError('ERR_INVALID_ARG_TYPE', 'signals can not be converted to sequence.')
    }
    const sources = Array.from(signals, (source, index) => {
      if (source instanceof AbortSignal) return source
      throw invalidType(`signals[${index}]`, 'an instance of AbortSignal', source)
    })
    const aborted = sources.find((source) => source.#aborted)
    if (aborted) return AbortSignal.abort(aborted.#reason)
    const signal = new AbortSignal(internalKey)
    signal.#roots = sources.flatMap((source) => source.#roots ?? source)
    for (const root of signal.#roots) root.#followers.add(signal)
    return signal
  }
}

export class AbortController {
  readonly #signal = new AbortSignal(internalKey)

  get signal(): AbortSignal {
    return this.#signal
  }

  abort(reason: unknown = defaultReason()): void {
    abortSignal(this.#signal, reason)
  }
}

defineInterface(AbortSignal, ['aborted'])
defineInterface(AbortController, ['signal'])
