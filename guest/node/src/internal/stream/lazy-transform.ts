// A base for classes that are transform streams in Node, and are mostly not used as streams. The
// stream library loads only when something of it is asked for.

import type { Transform, TransformOptions } from 'node:stream'

const streamOptions = Symbol('streamOptions')

function Lazy(this: object, options?: TransformOptions): void {
  if (options !== undefined) Reflect.set(this, streamOptions, options)
}

const loadTransform = (): typeof Transform => require('../../stream').Transform

// `await` asks every object for `then`.
const isStreamMember = (key: PropertyKey) =>
  typeof key === 'string' ? key !== 'then' : key === Symbol.asyncIterator || key === Symbol.asyncDispose

Object.setPrototypeOf(
  Lazy.prototype,
  new Proxy(
    {},
    {
      get: (plain, key, receiver) =>
        Reflect.get(key in plain || !isStreamMember(key) ? plain : loadTransform().prototype, key, receiver),
    },
  ),
)

// Every stream method reads one of these, which is when an instance becomes a stream.
for (const name of ['_readableState', '_writableState']) {
  Object.defineProperty(Lazy.prototype, name, {
    configurable: true,
    get() {
      if (Object.hasOwn(this, 'constructor')) return undefined
      Reflect.apply(loadTransform(), this, [this[streamOptions]])
      return this[name]
    },
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true })
    },
  })
}

export const LazyTransform = Lazy as unknown as typeof Transform

/** Called when the stream library loads. */
export function adoptTransform(base: typeof Transform): void {
  Object.setPrototypeOf(Lazy, base)
  Object.setPrototypeOf(Lazy.prototype, base.prototype)
}
