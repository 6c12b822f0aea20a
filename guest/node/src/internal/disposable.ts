// The globals of explicit resource management.
import { defineHidden } from './define'

type Disposer = () => unknown

function isObject(value: unknown): value is Record<symbol, unknown> {
  return (typeof value === 'object' && value !== null) || typeof value === 'function'
}

function callable(value: unknown): (...args: unknown[]) => unknown {
  if (typeof value !== 'function') throw new TypeError(`${String(value)} is not a function`)
  return value as (...args: unknown[]) => unknown
}

export function SuppressedError(error: unknown, suppressed: unknown, message?: string): Error {
  const made: Error = Reflect.construct(Error, [message], new.target ?? SuppressedError)
  defineHidden(made, 'error', error)
  defineHidden(made, 'suppressed', suppressed)
  return made
}
Object.setPrototypeOf(SuppressedError, Error)
Object.setPrototypeOf(SuppressedError.prototype, Error.prototype)
defineHidden(SuppressedError.prototype, 'name', 'SuppressedError')
defineHidden(SuppressedError.prototype, 'message', '')

/** Each later error suppresses the one before it. */
function throwAll(errors: unknown[]): void {
  const message = 'An error was suppressed during disposal'
  if (errors.length) throw errors.reduce((earlier, later) => SuppressedError(later, earlier, message))
}

/** What a stack has yet to dispose of. */
class Pending {
  disposers: Disposer[] | undefined = []

  open(method: string): Disposer[] {
    if (this.disposers) return this.disposers
    throw new ReferenceError(`Cannot call ${method} on an already-disposed DisposableStack`)
  }

  use<T>(method: string, value: T, symbols: symbol[]): T {
    const disposers = this.open(method)
    if (value === null || value === undefined) return value
    if (!isObject(value)) throw new TypeError('An object is expected with `using` declarations')
    const dispose = callable(symbols.reduce<unknown>((found, symbol) => found ?? value[symbol], undefined))
    disposers.push(() => dispose.call(value))
    return value
  }

  call(method: string, callback: unknown, ...args: unknown[]): void {
    const disposers = this.open(method)
    const dispose = callable(callback)
    disposers.push(() => dispose(...args))
  }

  /** The last one comes first. */
  take(): Disposer[] {
    const disposers = this.disposers ?? []
    this.disposers = undefined
    return disposers.reverse()
  }

  moveTo(other: Pending, method: string): void {
    other.disposers = this.open(method)
    this.disposers = undefined
  }
}

export class DisposableStack {
  readonly #pending = new Pending()

  get disposed(): boolean {
    return !this.#pending.disposers
  }

  use<T>(value: T): T {
    return this.#pending.use('DisposableStack.prototype.use', value, [Symbol.dispose])
  }

  adopt<T>(value: T, onDispose: unknown): T {
    this.#pending.call('DisposableStack.prototype.adopt', onDispose, value)
    return value
  }

  defer(onDispose: unknown): void {
    this.#pending.call('DisposableStack.prototype.defer', onDispose)
  }

  move(): DisposableStack {
    const moved = new DisposableStack()
    this.#pending.moveTo(moved.#pending, 'DisposableStack.prototype.move')
    return moved
  }

  dispose(): void {
    const errors: unknown[] = []
    for (const dispose of this.#pending.take()) {
      try {
        dispose()
      } catch (error) {
        errors.push(error)
      }
    }
    throwAll(errors)
  }
}

export class AsyncDisposableStack {
  readonly #pending = new Pending()

  get disposed(): boolean {
    return !this.#pending.disposers
  }

  use<T>(value: T): T {
    return this.#pending.use('AsyncDisposableStack.prototype.use', value, [
      Symbol.asyncDispose,
      Symbol.dispose,
    ])
  }

  adopt<T>(value: T, onDispose: unknown): T {
    this.#pending.call('AsyncDisposableStack.prototype.adopt', onDispose, value)
    return value
  }

  defer(onDispose: unknown): void {
    this.#pending.call('AsyncDisposableStack.prototype.defer', onDispose)
  }

  move(): AsyncDisposableStack {
    const moved = new AsyncDisposableStack()
    this.#pending.moveTo(moved.#pending, 'AsyncDisposableStack.prototype.move')
    return moved
  }

  async disposeAsync(): Promise<void> {
    const errors: unknown[] = []
    for (const dispose of this.#pending.take()) {
      try {
        await dispose()
      } catch (error) {
        errors.push(error)
      }
    }
    throwAll(errors)
  }
}

defineHidden(DisposableStack.prototype, Symbol.dispose, DisposableStack.prototype.dispose)
defineHidden(AsyncDisposableStack.prototype, Symbol.asyncDispose, AsyncDisposableStack.prototype.disposeAsync)
for (const { prototype, name } of [DisposableStack, AsyncDisposableStack]) {
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true })
}
