import { compareBytes, type Kind, kindOf, namedKeys } from 'cellar:native'
import { inNode, livesInNode } from '../forward'

/** `partial` asks only that the first value contain the second. */
export type Mode = 'strict' | 'anyPrototype' | 'loose' | 'partial'

type Bag = Record<PropertyKey, unknown>
type Entry = [key: unknown, value: unknown]

const boxes = { Number, String, Boolean, Symbol, BigInt }
/** What tells the instances of a web class apart, though their state is private. */
const telling: Record<string, string[] | undefined> = {
  '[object URL]': ['href'],
  '[object Blob]': ['size', 'type'],
  '[object File]': ['size', 'type', 'name', 'lastModified'],
  '[object Event]': ['type'],
  '[object CustomEvent]': ['type', 'detail'],
  '[object AbortSignal]': ['aborted', 'reason'],
  '[object TextDecoder]': ['encoding', 'fatal', 'ignoreBOM'],
}

const isObject = (value: unknown): value is Bag => typeof value === 'object' && value !== null
const tagOf = (value: unknown) => Object.prototype.toString.call(value)
const isEnumerable = (value: object, key: PropertyKey) =>
  Object.prototype.propertyIsEnumerable.call(value, key)

const isIndex = (key: string) => `${Number(key) >>> 0}` === key
/** By keys, since a sparse array may be very long. */
const elementsOf = (array: unknown[]) =>
  Object.keys(array)
    .filter(isIndex)
    .map((key) => array[Number(key)])

/** A proxy is compared as what it shows. */
function shapeOf(value: object): Kind | undefined {
  const kind = kindOf(value)
  if (kind === 'Object' && value instanceof Error) return 'Error'
  return kind === 'Proxy' ? (Array.isArray(value) ? 'Array' : 'Object') : kind
}

/** Whether the items of `part` appear in `whole` in the same order. */
function isSubsequence<T>(whole: ArrayLike<T>, part: ArrayLike<T>, same: (a: T, b: T) => boolean): boolean {
  let matched = 0
  for (let index = 0; index < whole.length && matched < part.length; index++) {
    if (same(whole[index], part[matched])) matched++
  }
  return matched === part.length
}

/** Only Node can see what its own objects hold, such as a key's bytes. */
function isEqualInNode(a: object, b: object, mode: Mode): boolean {
  if (mode === 'strict' || mode === 'anyPrototype')
    return inNode('util').isDeepStrictEqual(a, b, mode !== 'strict') === true
  try {
    inNode('assert')[mode === 'loose' ? 'deepEqual' : 'partialDeepStrictEqual'](a, b)
    return true
  } catch (error) {
    if (Object(error).code === 'ERR_ASSERTION') return false
    throw error
  }
}

class Comparison {
  readonly #mode: Mode
  /** The objects on the way down from each root, to notice cycles. */
  readonly #left = new Set<object>()
  readonly #right = new Set<object>()

  constructor(mode: Mode) {
    this.#mode = mode
  }

  equal(a: unknown, b: unknown): boolean {
    if (Object.is(a, b)) return true
    // biome-ignore lint/suspicious/noDoubleEquals: this is what loose comparison means
    if (!isObject(a) || !isObject(b)) return this.#mode === 'loose' && !isObject(a) && !isObject(b) && a == b
    if (livesInNode(a) || livesInNode(b)) return isEqualInNode(a, b, this.#mode)
    const shape = shapeOf(a)
    if (shape !== shapeOf(b) || tagOf(a) !== tagOf(b)) return false
    if (this.#mode === 'strict' && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false
    if (this.#left.has(a) && this.#right.has(b)) return true
    const [newLeft, newRight] = [!this.#left.has(a), !this.#right.has(b)]
    this.#left.add(a)
    this.#right.add(b)
    const same = this.#sameContents(shape, a, b) && this.#sameProperties(shape, a, b)
    if (newLeft) this.#left.delete(a)
    if (newRight) this.#right.delete(b)
    return same
  }

  #sameSize(a: number, b: number): boolean {
    return this.#mode === 'partial' ? a >= b : a === b
  }

  #sameContents(shape: Kind | undefined, a: Bag, b: Bag): boolean {
    const as = <T>() => [a, b] as [T, T]
    const sameFields = (...keys: string[]) =>
      keys.every(
        (key) =>
          (this.#mode === 'partial' && (b[key] === undefined || (key === 'message' && b[key] === ''))) ||
          this.equal(a[key], b[key]),
      )
    switch (shape) {
      case 'Array': {
        const [x, y] = as<unknown[]>()
        if (this.#mode !== 'partial') return x.length === y.length
        return x.length >= y.length && isSubsequence(elementsOf(x), elementsOf(y), (p, q) => this.equal(p, q))
      }
      case 'Date':
        return Object.is(Date.prototype.getTime.call(a), Date.prototype.getTime.call(b))
      case 'RegExp':
        return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex
      case 'Error':
        if (!this.#sameSize(Number(Object.hasOwn(a, 'cause')), Number(Object.hasOwn(b, 'cause'))))
          return false
        return sameFields('message', 'name', 'cause', 'errors')
      case 'ArrayBuffer':
      case 'SharedArrayBuffer':
        return this.#sameBytes(
          ...(as<ArrayBuffer>().map((memory) => new Uint8Array(memory)) as [Uint8Array, Uint8Array]),
        )
      case 'DataView':
      case 'TypedArray':
        return this.#sameBytes(...as<Uint8Array>())
      case 'Set':
      case 'Map':
        return this.#sameEntries(shape, ...as<Map<unknown, unknown>>())
      case 'Number':
      case 'String':
      case 'Boolean':
      case 'Symbol':
      case 'BigInt': {
        const unbox = boxes[shape].prototype.valueOf as () => unknown
        return Object.is(unbox.call(a), unbox.call(b))
      }
      case 'WeakMap':
      case 'WeakSet':
      case 'Promise':
        return false
      default:
        return telling[tagOf(a)]?.every((key) => this.equal(a[key], b[key])) ?? true
    }
  }

  #sameBytes(a: Uint8Array, b: Uint8Array): boolean {
    if (compareBytes(a, b) === 0) return true
    const isExact = this.#mode === 'strict' || this.#mode === 'anyPrototype'
    if (isExact || a.length === undefined || !this.#sameSize(a.length, b.length)) return false
    return isSubsequence(a, b, this.#mode === 'loose' ? (x, y) => x === y : Object.is)
  }

  #sameEntries(shape: 'Map' | 'Set', a: Map<unknown, unknown>, b: Map<unknown, unknown>): boolean {
    if (!this.#sameSize(a.size, b.size)) return false
    const sameValue = (x: unknown, y: unknown) => shape === 'Set' || this.equal(x, y)
    const isShared = (key: unknown) =>
      a.has(key) && b.has(key) && (shape === 'Set' || this.equal(a.get(key), b.get(key)))
    const wanted: Entry[] = [...b.entries()].filter(([key]) => !isShared(key))
    const wantedKeys = new Set(wanted.map(([key]) => key))
    const spare: Entry[] = [...a.entries()].filter(([key]) => !b.has(key) || wantedKeys.has(key))
    return wanted.every(([key, value]) => {
      const index = spare.findIndex((entry) => this.equal(entry[0], key) && sameValue(entry[1], value))
      return index >= 0 && spare.splice(index, 1).length > 0
    })
  }

  #keysOf(shape: Kind | undefined, value: Bag): PropertyKey[] {
    if (shape === 'TypedArray') {
      // Its elements have been compared.
      const counts = (key: PropertyKey) => this.#mode !== 'loose' || typeof key === 'string'
      return namedKeys(value).filter((key) => counts(key) && isEnumerable(value, key))
    }
    let keys: PropertyKey[] = Object.keys(value)
    if (shape === 'Array' && this.#mode === 'partial') keys = keys.filter((key) => !isIndex(key as string))
    if (this.#mode === 'loose') return keys
    return keys.concat(Object.getOwnPropertySymbols(value).filter((key) => isEnumerable(value, key)))
  }

  #sameProperties(shape: Kind | undefined, a: Bag, b: Bag): boolean {
    const keys = this.#keysOf(shape, b)
    if (!this.#sameSize(this.#keysOf(shape, a).length, keys.length)) return false
    return keys.every((key) => isEnumerable(a, key) && this.equal(a[key], b[key]))
  }
}

export function isDeepEqual(a: unknown, b: unknown, mode: Mode): boolean {
  return new Comparison(mode).equal(a, b)
}
