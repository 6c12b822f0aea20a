import { uptime } from 'cellar:native'
import { missingArguments } from '../errors'
import { validateObject } from '../validate'
import { defineConstants, defineInterface } from './interface'

interface EventOptions {
  bubbles?: boolean
  cancelable?: boolean
  composed?: boolean
  detail?: unknown
}

/** The part of an event that its target reads and changes. */
interface Dispatch {
  target: object | null
  isActive: boolean
  isTrusted: boolean
  inPassiveListener: boolean
  stoppedImmediately: boolean
}

let readDispatch: (event: Event) => Dispatch
export const dispatchOf = (event: Event) => readDispatch(event)

export class Event {
  #type: string
  readonly #options: EventOptions
  readonly #timeStamp = uptime()
  readonly #dispatch: Dispatch = {
    target: null,
    isActive: false,
    isTrusted: false,
    inPassiveListener: false,
    stoppedImmediately: false,
  }
  #prevented = false
  #stopped = false

  static {
    readDispatch = (event) => event.#dispatch
  }

  constructor(type: unknown, options?: EventOptions | null) {
    if (arguments.length === 0) throw missingArguments('type')
    if (options !== undefined && options !== null) validateObject(options, 'options')
    this.#type = `${type}`
    this.#options = {
      bubbles: options?.bubbles,
      cancelable: options?.cancelable,
      composed: options?.composed,
    }
  }

  get type(): string {
    return this.#type
  }

  get target(): object | null {
    return this.#dispatch.target
  }

  get srcElement(): object | null {
    return this.#dispatch.target
  }

  get currentTarget(): object | null {
    return this.#dispatch.isActive ? this.#dispatch.target : null
  }

  get eventPhase(): number {
    return this.#dispatch.isActive ? 2 : 0
  }

  get bubbles(): boolean {
    return Boolean(this.#options.bubbles)
  }

  get cancelable(): boolean {
    return Boolean(this.#options.cancelable)
  }

  get composed(): boolean {
    return Boolean(this.#options.composed)
  }

  get defaultPrevented(): boolean {
    return this.#prevented
  }

  get returnValue(): boolean {
    return !this.#prevented
  }

  get isTrusted(): boolean {
    return this.#dispatch.isTrusted
  }

  get timeStamp(): number {
    return this.#timeStamp
  }

  get cancelBubble(): boolean {
    return this.#stopped
  }

  set cancelBubble(stop: boolean) {
    if (stop) this.#stopped = true
  }

  initEvent(type: unknown, bubbles = false, cancelable = false): void {
    if (arguments.length === 0) throw missingArguments('type')
    if (this.#dispatch.isActive) return
    this.#type = `${type}`
    Object.assign(this.#options, { bubbles, cancelable })
  }

  composedPath(): unknown[] {
    return this.#dispatch.isActive ? [this.#dispatch.target] : []
  }

  preventDefault(): void {
    if (this.cancelable && !this.#dispatch.inPassiveListener) this.#prevented = true
  }

  stopPropagation(): void {
    this.#stopped = true
  }

  stopImmediatePropagation(): void {
    this.#stopped = true
    this.#dispatch.stoppedImmediately = true
  }
}

export class CustomEvent extends Event {
  readonly #detail: unknown

  constructor(...args: [type: unknown, options?: EventOptions | null]) {
    super(...args)
    this.#detail = args[1]?.detail ?? null
  }

  get detail(): unknown {
    return this.#detail
  }
}

defineInterface(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp'])
defineInterface(CustomEvent)
defineConstants(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 })
