// Ways to give objects the property attributes that Node's have.

export const inspectCustom: unique symbol = Symbol.for('nodejs.util.inspect.custom')
export const promisifyCustom: unique symbol = Symbol.for('nodejs.util.promisify.custom')
/** Names the values of a callback that gives several, so that its promise form gives an object. */
export const resultNames: unique symbol = Symbol('customPromisifyArgs')
/** The method by which `structuredClone` copies an object whose state is private. */
export const cloneMethod: unique symbol = Symbol.for('cellar.clone')
/** The method by which a blob gives its bytes at once, so that the bridge can copy it. */
export const bytesMethod: unique symbol = Symbol.for('cellar.bytes')

/** A listener option: other listeners cannot keep the event from this one. */
export const unstoppable: unique symbol = Symbol('unstoppable')

export function defineHidden(target: object, key: PropertyKey, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, configurable: true, enumerable: false })
}

/** A property that becomes plain data when it is first read or assigned. */
export function defineLazy(target: object, key: PropertyKey, load: () => unknown, enumerable = true): void {
  const settle = (value: unknown) => {
    Reflect.defineProperty(target, key, { value, writable: true, configurable: true, enumerable })
    return value
  }
  Object.defineProperty(target, key, {
    get: () => settle(load()),
    set: settle,
    configurable: true,
    enumerable,
  })
}

export function named<F extends object>(name: string, callable: F): F {
  return Object.defineProperty(callable, 'name', { value: name })
}

/** Class members are not enumerable, but those of a web interface or an old-style class are. */
export function exposeMembers(prototype: object): void {
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true })
  }
}

/** Returns a function that stands for a class and may also be called without `new`. */
export function callable<C extends new (...args: never[]) => object>(type: C): C {
  function construct(...args: unknown[]): object {
    return Reflect.construct(type, args, new.target ?? construct)
  }
  construct.prototype = type.prototype
  defineHidden(type.prototype, 'constructor', construct)
  return Object.setPrototypeOf(named(type.name, construct), Object.getPrototypeOf(type))
}

/** Reads `NAME=number` pairs into an object with no prototype. */
export function table(pairs: string): Record<string, number> {
  const values: Record<string, number> = Object.create(null)
  for (const pair of pairs.replaceAll('\n', ' ').split(' ')) {
    const [name, value] = pair.split('=')
    if (name !== '') values[name] = Number(value)
  }
  return values
}
