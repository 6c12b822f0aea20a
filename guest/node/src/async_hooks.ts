import { currentContext, enter, within } from './internal/async-context'
import { refusing } from './internal/errors'
import { type Callback, validateFunction, validateString } from './internal/validate'

const refused = (name: string) => refusing(name, `async_hooks.${name}`)

let lastId = 1
let runningId = 0

class AsyncResource {
  readonly #id = ++lastId
  readonly #triggerId: number
  readonly #context = currentContext()

  constructor(type: unknown, options?: number | { triggerAsyncId?: number }) {
    validateString(type, 'type')
    this.#triggerId = (typeof options === 'number' ? options : options?.triggerAsyncId) ?? runningId
  }

  static bind(work: unknown, type?: string, receiver?: unknown): Callback {
    return new AsyncResource(type || 'bound-anonymous-fn').bind(work, receiver)
  }

  runInAsyncScope(work: Callback, receiver?: unknown, ...args: unknown[]): unknown {
    const outer = runningId
    runningId = this.#id
    try {
      return within(this.#context, () => Reflect.apply(work, receiver, args))
    } finally {
      runningId = outer
    }
  }

  bind(work: unknown, receiver?: unknown): Callback {
    validateFunction(work, 'fn')
    const resource = this
    function bound(this: unknown, ...args: unknown[]): unknown {
      return resource.runInAsyncScope(work as Callback, receiver === undefined ? this : receiver, ...args)
    }
    return Object.defineProperty(bound, 'length', { value: work.length })
  }

  emitDestroy(): this {
    return this
  }

  asyncId(): number {
    return this.#id
  }

  triggerAsyncId(): number {
    return this.#triggerId
  }
}

class AsyncLocalStorage {
  readonly name: string
  readonly #defaultValue: unknown

  constructor(options?: { name?: unknown; defaultValue?: unknown }) {
    this.name = `${options?.name ?? ''}`
    this.#defaultValue = options?.defaultValue
  }

  static bind(work: unknown): Callback {
    return AsyncResource.bind(work)
  }

  static snapshot(): Callback {
    return AsyncResource.bind((work: Callback, ...args: unknown[]) => work(...args))
  }

  getStore(): unknown {
    const context = currentContext()
    return context?.has(this) ? context.get(this) : this.#defaultValue
  }

  run(store: unknown, work: Callback, ...args: unknown[]): unknown {
    const outer = this.getStore()
    this.enterWith(store)
    try {
      return work(...args)
    } finally {
      this.enterWith(outer)
    }
  }

  exit(work: Callback, ...args: unknown[]): unknown {
    return this.run(undefined, work, ...args)
  }

  enterWith(store: unknown): void {
    enter(new Map(currentContext()).set(this, store))
  }

  disable(): void {
    const context = new Map(currentContext())
    if (context.delete(this)) enter(context)
  }
}

export = {
  AsyncLocalStorage,
  AsyncResource,
  createHook: refused('createHook'),
  executionAsyncId: () => runningId,
  executionAsyncResource: refused('executionAsyncResource'),
  triggerAsyncId: refused('triggerAsyncId'),
}
