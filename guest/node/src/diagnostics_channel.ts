import { invalidType, throwLater } from './internal/errors'
import { type Callback, validateFunction } from './internal/validate'

type Name = string | symbol
type Context = { error?: unknown; result?: unknown }

interface Store {
  run(value: unknown, work: () => unknown): unknown
}

const channels = new Map<Name, Channel>()

class Channel {
  readonly name: Name
  #subscribers: Callback[] = []
  readonly #stores = new Map<Store, Callback | undefined>()

  constructor(name: Name) {
    this.name = name
    channels.set(name, this)
  }

  get hasSubscribers(): boolean {
    return this.#subscribers.length > 0 || this.#stores.size > 0
  }

  subscribe(subscriber: unknown): void {
    validateFunction(subscriber, 'subscription')
    this.#subscribers = [...this.#subscribers, subscriber]
  }

  unsubscribe(subscriber: unknown): boolean {
    const index = this.#subscribers.indexOf(subscriber as Callback)
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1)
    return index >= 0
  }

  bindStore(store: Store, transform?: Callback): void {
    this.#stores.set(store, transform)
  }

  unbindStore(store: Store): boolean {
    return this.#stores.delete(store)
  }

  publish(message: unknown): void {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name)
      } catch (error) {
        throwLater(error)
      }
    }
  }

  runStores(message: unknown, work: Callback, receiver?: unknown, ...args: unknown[]): unknown {
    let run = (): unknown => {
      this.publish(message)
      return Reflect.apply(work, receiver, args)
    }
    for (const [store, transform] of this.#stores) {
      const inner = run
      run = () => {
        let value = message
        try {
          if (transform) value = transform(message)
        } catch (error) {
          throwLater(error)
          return inner()
        }
        return store.run(value, inner)
      }
    }
    return run()
  }
}

function channel(name: unknown): Channel {
  if (typeof name !== 'string' && typeof name !== 'symbol') {
    throw invalidType('channel', 'one of type string or symbol', name)
  }
  return channels.get(name) ?? new Channel(name)
}

const stages = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'] as const
type Stages<T> = Partial<Record<(typeof stages)[number], T>>

class TracingChannel {
  declare start: Channel
  declare end: Channel
  declare asyncStart: Channel
  declare asyncEnd: Channel
  declare error: Channel

  constructor(given: unknown) {
    if (typeof given !== 'string' && (typeof given !== 'object' || given === null)) {
      throw invalidType('nameOrChannels', 'of type string or an instance of TracingChannel or Object', given)
    }
    for (const stage of stages) {
      const value =
        typeof given === 'string' ? channel(`tracing:${given}:${stage}`) : Reflect.get(given, stage)
      if (!(value instanceof Channel))
        throw invalidType(`nameOrChannels.${stage}`, 'an instance of Channel', value)
      Object.defineProperty(this, stage, { value })
    }
  }

  get hasSubscribers(): boolean {
    return stages.some((stage) => this[stage].hasSubscribers)
  }

  subscribe(subscribers: Stages<Callback>): void {
    for (const stage of stages) if (subscribers[stage]) this[stage].subscribe(subscribers[stage])
  }

  unsubscribe(subscribers: Stages<Callback>): boolean {
    return !stages
      .map((stage) => !subscribers[stage] || this[stage].unsubscribe(subscribers[stage]))
      .includes(false)
  }

  #fail(context: Context, error: unknown): void {
    context.error = error
    this.error.publish(context)
  }

  #trace(context: Context, work: () => unknown): unknown {
    return this.start.runStores(context, () => {
      try {
        return work()
      } catch (error) {
        this.#fail(context, error)
        throw error
      } finally {
        this.end.publish(context)
      }
    })
  }

  traceSync(work: Callback, context: Context = {}, receiver?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return Reflect.apply(work, receiver, args)
    return this.#trace(context, () => {
      context.result = Reflect.apply(work, receiver, args)
      return context.result
    })
  }

  tracePromise(work: Callback, context: Context = {}, receiver?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return Reflect.apply(work, receiver, args)
    const settle = () => {
      this.asyncStart.publish(context)
      this.asyncEnd.publish(context)
    }
    return this.#trace(context, () =>
      Promise.resolve(Reflect.apply(work, receiver, args)).then(
        (result) => {
          context.result = result
          settle()
          return result
        },
        (error) => {
          this.#fail(context, error)
          settle()
          throw error
        },
      ),
    )
  }

  traceCallback(
    work: Callback,
    position = -1,
    context: Context = {},
    receiver?: unknown,
    ...args: unknown[]
  ): unknown {
    if (!this.hasSubscribers) return Reflect.apply(work, receiver, args)
    const callback = args.at(position)
    validateFunction(callback, 'callback')
    const tracing = this
    args.splice(position, 1, function (this: unknown, ...outcome: unknown[]) {
      if (outcome[0]) tracing.#fail(context, outcome[0])
      else context.result = outcome[1]
      return tracing.asyncStart.runStores(context, () => {
        try {
          return Reflect.apply(callback, this, outcome)
        } finally {
          tracing.asyncEnd.publish(context)
        }
      })
    })
    return this.#trace(context, () => Reflect.apply(work, receiver, args))
  }
}

export = {
  channel,
  hasSubscribers: (name: Name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (name: unknown, subscriber: unknown) => channel(name).subscribe(subscriber),
  tracingChannel: (given: unknown) => new TracingChannel(given),
  unsubscribe: (name: unknown, subscriber: unknown) => channel(name).unsubscribe(subscriber),
  Channel,
}
