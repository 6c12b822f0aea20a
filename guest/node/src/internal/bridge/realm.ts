// What the two sides have in common, and what each must supply for itself.

export interface Realm {
  /** As `kindOf` of `cellar:native`. Kinds that the bridge treats alike may be given as any one of them. */
  kindOf(value: object): string | undefined
  toBase64(bytes: ArrayBufferView): string
  fromBase64(text: string): ArrayBuffer
  isNative(callable: object): boolean
  inspect(value: unknown, options: object): string
  require(id: 'events' | 'stream'): unknown
  /** What stands for the session's `AsyncLocalStorage` stores in the running code, if it has any. */
  context(): object | undefined
  within(context: object | undefined, work: () => void): void
}

type Class = { prototype: object }

export const globals = globalThis as unknown as Record<string, Class>

export const ERROR_CLASSES =
  'Error TypeError RangeError SyntaxError ReferenceError EvalError URIError AggregateError'.split(' ')

const LANGUAGE_CLASSES = [
  ...'Object Function Array String Number Boolean BigInt Symbol Date RegExp Map Set Promise'.split(' '),
  ...['ArrayBuffer', 'Uint8Array', 'Buffer', ...ERROR_CLASSES],
].map((name) => globals[name])

const WELL_KNOWN_SYMBOLS = (
  'asyncDispose asyncIterator dispose hasInstance isConcatSpreadable iterator match matchAll replace ' +
  'search species split toPrimitive toStringTag unscopables'
).split(' ')

/** Each of these arrives as the other side's own. */
export const intrinsics: readonly unknown[] = [
  ...LANGUAGE_CLASSES,
  ...LANGUAGE_CLASSES.map((type) => type.prototype),
  ...WELL_KNOWN_SYMBOLS.map((name) => Reflect.get(Symbol, name)),
  Function.prototype.call,
  Function.prototype.apply,
  Function.prototype.bind,
  Object.prototype.hasOwnProperty,
]

export const intrinsicNumbers = new Map(intrinsics.map((value, number) => [value, number]))

const STREAM_CLASSES = ['Stream', 'Readable', 'Writable', 'Duplex', 'Transform', 'PassThrough']
const GLOBAL_CLASSES = (
  'EventTarget Event AbortSignal Blob File FormData Headers Request Response URLSearchParams ' +
  'ReadableStream WritableStream TransformStream MessageEvent CloseEvent'
).split(' ')

/**
 * The prototype of a class that each side implements for itself. A proxy's chain of prototypes leads
 * into the local one, so that `instanceof` holds.
 */
export function twinPrototype(name: string, realm: Realm): object | undefined {
  if (name === 'EventEmitter') return (realm.require('events') as Class).prototype
  if (STREAM_CLASSES.includes(name)) return (realm.require('stream') as typeof globals)[name].prototype
  return GLOBAL_CLASSES.includes(name) ? globals[name].prototype : undefined
}

/** An object and its prototypes, up to the first proxy, whose traps would run. */
export function lineage(value: object, realm: Realm): object[] {
  const chain: object[] = []
  for (
    let link = value;
    link !== null && realm.kindOf(link) !== 'Proxy';
    link = Object.getPrototypeOf(link)
  ) {
    chain.push(link)
  }
  return chain
}

const ownValue = (object: object, key: string): unknown => Object.getOwnPropertyDescriptor(object, key)?.value

/** A function's name, or that of an object's class. Runs no getter. */
export function nameOf(value: object, realm: Realm): string {
  const chain = lineage(value, realm)
  const maker =
    typeof value === 'function' ? chain[0] : chain.map((link) => ownValue(link, 'constructor')).find(Boolean)
  const name = typeof maker === 'function' && realm.kindOf(maker) !== 'Proxy' && ownValue(maker, 'name')
  return typeof name === 'string' ? name : ''
}

/** `[a, b, c, d]` as `[[a, b], [c, d]]`. */
export function pairs<Key = PropertyKey>(flat: readonly unknown[]): [Key, unknown][] {
  const list: [Key, unknown][] = []
  for (let at = 0; at < flat.length; at += 2) list.push([flat[at] as Key, flat[at + 1]])
  return list
}
