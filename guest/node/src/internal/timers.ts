import { type Handle, keepAlive, release, startTimer, watch } from 'cellar:native'
import { inThisContext } from './async-context'
import { setActive } from './process/active'
import { emitWarning, warnOnce } from './process/warnings'
import type { Callback } from './validate'

const longestDelay = 2 ** 31 - 1

/** Something that waits on a timer on the user's behalf, and must hear of its loss. */
export interface Dependant {
  owner: unknown
  lost(error: Error): void
}

/** One host timer, which may be started again. */
class Alarm {
  keepsAlive = true
  loss: Error | undefined
  handle: Handle | undefined
  kind = ''
  repeats = false

  constructor(
    private readonly owner: object,
    private readonly ring: () => void,
    private readonly dependant: Dependant | undefined,
  ) {}

  /** With no delay, it is an immediate. */
  start(delay: number, repeat: boolean): void {
    if (this.handle !== undefined) release(this.handle)
    this.handle = startTimer(delay, repeat)
    this.kind = delay === 0 ? 'Immediate' : 'Timeout'
    this.repeats = repeat
    if (this.keepsAlive) setActive(this, this.kind, true)
    else keepAlive(this.handle, false)
    watch(this.handle, {
      kind: 'timer',
      owners: [
        this.owner,
        this.dependant?.owner ?? (this.owner as Partial<Timeout>)._onTimeout ?? this.owner,
      ],
      event: inThisContext(this.ring),
      lost: (error) => {
        this.handle = undefined
        this.stop()
        this.loss = error
        this.dependant?.lost(error)
      },
    })
  }

  stop(): void {
    if (this.handle !== undefined) release(this.handle)
    this.handle = undefined
    setActive(this, this.kind, false)
  }

  keepAlive(keep: boolean): void {
    this.keepsAlive = keep
    if (this.handle === undefined) return
    keepAlive(this.handle, keep)
    setActive(this, this.kind, keep)
  }
}

function toDelay(given: unknown): number {
  const delay = given === undefined ? 1 : +(given as number)
  if (delay > longestDelay) {
    emitWarning(
      `${delay} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`,
      'TimeoutOverflowWarning',
    )
  } else if (!(delay >= 0)) {
    const [problem, type] = delay < 0 ? ['a negative number', 'Negative'] : ['not a number', 'NaN']
    warnOnce(`${delay} is ${problem}.\nTimeout duration was set to 1.`, `Timeout${type}Warning`)
  }
  return delay >= 1 && delay <= longestDelay ? Math.trunc(delay) : 1
}

/** Timers that were turned into numbers, which `clearTimeout` also takes. */
export const timeoutsById = new Map<string, Timeout>()
let lastId = 0

export class Timeout {
  _idleTimeout: number
  _onTimeout: Callback | null
  _repeat: number | null
  #alarm: Alarm
  #id: number | undefined

  constructor(callback: Callback, delay: unknown, args: unknown[], repeat: boolean, dependant?: Dependant) {
    this._idleTimeout = toDelay(delay)
    this._onTimeout = callback
    this._repeat = repeat ? this._idleTimeout : null
    this.#alarm = new Alarm(this, () => this.#ring(args), dependant)
    this.#alarm.start(this._idleTimeout, repeat)
  }

  /** Old code stops or repeats a timer by changing its fields, so they are read afresh. */
  #ring(args: unknown[]): void {
    const alarm = this.#alarm
    const { handle } = alarm
    try {
      this._onTimeout?.(...args)
    } finally {
      if (this._onTimeout === null || this._idleTimeout === -1) this.close()
      else if (alarm.handle === handle) this.#goOn()
    }
  }

  #goOn(): void {
    if (!this._repeat) {
      this.#alarm.stop()
      this.#forgetId()
    } else if (!this.#alarm.repeats || this._repeat !== this._idleTimeout) {
      this._idleTimeout = toDelay(this._repeat)
      this._repeat = this._idleTimeout
      this.#alarm.start(this._idleTimeout, true)
    }
  }

  #forgetId(): void {
    if (this.#id !== undefined) timeoutsById.delete(`${this.#id}`)
  }

  get _destroyed(): boolean {
    return this.#alarm.handle === undefined
  }

  refresh(): this {
    if (this._onTimeout === null) return this
    if (this.#alarm.loss) throw this.#alarm.loss
    this.#alarm.start(this._idleTimeout, Boolean(this._repeat))
    return this
  }

  ref(): this {
    this.#alarm.keepAlive(true)
    return this
  }

  unref(): this {
    this.#alarm.keepAlive(false)
    return this
  }

  hasRef(): boolean {
    return this.#alarm.keepsAlive
  }

  close(): this {
    this._onTimeout = null
    this._idleTimeout = -1
    this.#alarm.stop()
    this.#forgetId()
    return this
  }

  [Symbol.dispose](): void {
    this.close()
  }

  [Symbol.toPrimitive](): number {
    this.#id ??= ++lastId
    if (!this._destroyed) timeoutsById.set(`${this.#id}`, this)
    return this.#id
  }
}

export class Immediate {
  #alarm: Alarm

  constructor(callback: Callback, args: unknown[], dependant?: Dependant) {
    const ring = () => {
      this.#alarm.stop()
      Reflect.apply(callback, this, args)
    }
    this.#alarm = new Alarm(this, ring, dependant)
    this.#alarm.start(0, false)
  }

  get _destroyed(): boolean {
    return this.#alarm.handle === undefined
  }

  ref(): this {
    this.#alarm.keepAlive(true)
    return this
  }

  unref(): this {
    this.#alarm.keepAlive(false)
    return this
  }

  hasRef(): boolean {
    return this.#alarm.keepsAlive && this.#alarm.handle !== undefined
  }

  [Symbol.dispose](): void {
    this.#alarm.stop()
  }
}

/** Hands over the outcome of work that is already done, so it runs even if the timer is lost. */
export function onNextTurn(callback: () => void): void {
  const handle = startTimer(0, false)
  const event = inThisContext(() => {
    release(handle)
    callback()
  })
  watch(handle, { kind: 'timer', owners: [], event, lost: callback })
}
