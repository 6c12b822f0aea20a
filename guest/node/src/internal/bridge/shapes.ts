// The kinds of object that cross as copies. Each is read as, and filled from, a flat list.

import { bytesMethod, defineHidden } from '../define'
import { globals, pairs, type Realm } from './realm'

interface Shape<T = never> {
  /** It holds other values. Otherwise its contents are strings, from which it is made whole. */
  isContainer: boolean
  make(contents: string[], realm: Realm): object
  read(value: T, realm: Realm): unknown[]
  fill(value: T, contents: unknown[], realm: Realm): void
}

type Fields = Record<PropertyKey, unknown>

function record(make: () => object): Shape<Fields> {
  return {
    isContainer: true,
    make,
    read(value) {
      const keys = Reflect.ownKeys(value)
      const contents = []
      for (let at = 0; at < keys.length; at++) contents.push(keys[at], value[keys[at]])
      return contents
    },
    fill(value, contents) {
      const old = Reflect.ownKeys(value)
      if (old.length > 0) {
        const kept = new Map(pairs(contents))
        for (const key of old) if (!kept.has(key)) Reflect.deleteProperty(value, key)
      }
      for (let at = 0; at < contents.length; at += 2) {
        const key = contents[at] as PropertyKey
        if (key === '__proto__') {
          Reflect.defineProperty(value, key, { writable: true, enumerable: true, configurable: true })
        }
        Reflect.set(value, key, contents[at + 1])
      }
    },
  }
}

const bytesOf = (value: ArrayBufferView | ArrayBuffer) =>
  ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value)

function bytes(wrap: (memory: ArrayBuffer) => object): Shape<ArrayBufferView | ArrayBuffer> {
  return {
    isContainer: false,
    make: (contents, realm) => wrap(realm.fromBase64(contents[0])),
    // Detached memory has no length, and cannot be viewed.
    read: (value, realm) => [value.byteLength === 0 ? '' : realm.toBase64(bytesOf(value))],
    fill: (value, [text], realm) => bytesOf(value).set(new Uint8Array(realm.fromBase64(text as string))),
  }
}

const VIEWS = (
  'DataView Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array ' +
  'Float16Array Float32Array Float64Array BigInt64Array BigUint64Array'
).split(' ')

const view = (name: string) => bytes((memory) => Reflect.construct(globals[name] as never, [memory]))

export const byteShapes: Record<string, Shape> = {
  ...Object.fromEntries(VIEWS.map((name) => [name, view(name)])),
  ArrayBuffer: bytes((memory) => memory),
  Buffer: bytes((memory) => Buffer.from(memory)),
}

type ReadableBlob = Partial<File> & { [bytesMethod](): Uint8Array }

/** Node takes any blob but its own for text. One that Node made cannot be read at once, and stays a proxy. */
const blobShape: Shape<ReadableBlob> = {
  isContainer: false,
  make([text, type, name, time], realm) {
    const bytes = new Uint8Array(realm.fromBase64(text))
    const blob =
      name === undefined
        ? new Blob([bytes], { type })
        : new File([bytes], name, { type, lastModified: Number(time) })
    if (!(bytesMethod in blob)) defineHidden(blob, bytesMethod, () => bytes)
    return blob
  },
  read(blob, realm) {
    const contents = [realm.toBase64(blob[bytesMethod]()), blob.type]
    return blob instanceof File ? [...contents, blob.name, String(blob.lastModified)] : contents
  },
  fill() {},
}

export const shapes: Record<string, Shape> = {
  ...byteShapes,
  Blob: blobShape,
  Object: record(() => ({})),
  Dictionary: record(() => Object.create(null)),
  /** An array with holes or named properties. */
  IrregularArray: record(() => []),
  Array: {
    isContainer: true,
    make: () => [],
    read: (value: unknown[]) => value.slice(),
    fill(value: unknown[], contents) {
      if (Object.isFrozen(value)) return
      for (let at = 0; at < contents.length; at++) value[at] = contents[at]
      value.length = contents.length
    },
  },
  Map: {
    isContainer: true,
    make: () => new Map(),
    read: (value: Map<unknown, unknown>) => [...value].flat(),
    fill(value: Map<unknown, unknown>, contents) {
      value.clear()
      for (const [key, item] of pairs(contents)) value.set(key, item)
    },
  },
  Set: {
    isContainer: true,
    make: () => new Set(),
    read: (value: Set<unknown>) => [...value],
    fill(value: Set<unknown>, contents) {
      value.clear()
      for (const item of contents) value.add(item)
    },
  },
  Date: {
    isContainer: false,
    make: ([time]) => new Date(Number(time)),
    read: (value: Date) => [String(value.getTime())],
    fill: (value: Date, [time]) => value.setTime(Number(time)),
  },
  RegExp: {
    isContainer: false,
    make: ([source, flags, at]) => Object.assign(new RegExp(source, flags), { lastIndex: Number(at) }),
    read: (value: RegExp) => [value.source, value.flags, String(value.lastIndex)],
    fill: (value: RegExp, contents) => Reflect.set(value, 'lastIndex', Number(contents[2])),
  },
  URL: {
    isContainer: false,
    make: ([href]) => new URL(href),
    read: (value: URL) => [value.href],
    fill: (value: URL, [href]) => Reflect.set(value, 'href', href),
  },
}

/** An object with methods, accessors or hidden properties has behaviour, which a copy would lose. */
function holdsOnlyData(value: object, takesMethods: boolean, except?: string): boolean {
  const keys = Reflect.ownKeys(value)
  for (let at = 0; at < keys.length; at++) {
    if (keys[at] === except) continue
    const property = Object.getOwnPropertyDescriptor(value, keys[at]) as PropertyDescriptor
    if (!property.enumerable || property.writable === undefined) return false
    if (typeof property.value === 'function' && !takesMethods) return false
  }
  return true
}

/** The name of the shape in which an object is copied, if it is. */
export function shapeOf(value: object, kind: string | undefined, takesMethods = false): string | undefined {
  if (kind === 'Proxy') return undefined
  if (
    kind === 'SharedArrayBuffer' ||
    (ArrayBuffer.isView(value) && value.buffer instanceof SharedArrayBuffer)
  ) {
    throw new TypeError('Shared memory cannot cross the Node bridge')
  }
  const prototype = Object.getPrototypeOf(value)
  switch (kind) {
    case 'Object':
      if (prototype === Object.prototype) return holdsOnlyData(value, takesMethods) ? 'Object' : undefined
      if (prototype === null) return holdsOnlyData(value, takesMethods) ? 'Dictionary' : undefined
      // The tag saves loading each class.
      switch (Object.getOwnPropertyDescriptor(prototype, Symbol.toStringTag)?.value) {
        case 'URL':
          return prototype === URL.prototype ? 'URL' : undefined
        case 'Blob':
        case 'File':
          return bytesMethod in value ? 'Blob' : undefined
        default:
          return undefined
      }
    case 'Array': {
      if (prototype !== Array.prototype) return undefined
      const keys = Object.keys(value)
      const { length } = value as unknown[]
      if (keys.length === length && (length === 0 || keys[length - 1] === `${length - 1}`)) return 'Array'
      return holdsOnlyData(value, takesMethods, 'length') ? 'IrregularArray' : undefined
    }
    case 'TypedArray':
      return Buffer.isBuffer(value) ? 'Buffer' : (value as Uint8Array)[Symbol.toStringTag]
    case 'ArrayBuffer':
    case 'DataView':
      return kind
    case 'Map':
    case 'Set':
    case 'Date':
    case 'RegExp':
      return prototype === globals[kind].prototype ? kind : undefined
    default:
      return undefined
  }
}
