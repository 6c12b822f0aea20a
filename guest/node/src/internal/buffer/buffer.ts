// The `Buffer` function and its static methods.

import { compareBytes, kindOf, utf8Length } from 'cellar:native'
import { defineHidden, named } from '../define'
import { invalidType } from '../errors'
import { warnDeprecated } from '../process/warnings'
import { validateArray, validateInteger, validateNumber } from '../validate'
import {
  FastBuffer,
  fromText,
  isAnyArrayBuffer,
  maxLength,
  outOfBounds,
  validateBytes,
  viewBytes,
} from './bytes'
import { findEncoding } from './encodings'
import { fill, methods } from './methods'
import { numberMethods } from './numbers'

function fromArrayBuffer(memory: ArrayBufferLike, offset: unknown, length: unknown): Uint8Array {
  const start = Number(offset) || 0
  const available = memory.byteLength - start
  if (available < 0) throw outOfBounds('offset')
  if (length === undefined) return new FastBuffer(memory, start)
  const count = Math.max(Number(length) || 0, 0)
  if (count > available) throw outOfBounds('length')
  return new FastBuffer(memory, start, count)
}

function fromObject(value: object, encodingOrOffset: unknown, length: unknown): Uint8Array | undefined {
  if (isAnyArrayBuffer(value)) return fromArrayBuffer(value, encodingOrOffset, length)
  const inner: unknown = value.valueOf?.()
  if (inner && inner !== value && (typeof inner === 'string' || typeof inner === 'object')) {
    return from(inner, encodingOrOffset, length)
  }
  const shape = value as { length?: unknown; buffer?: unknown; type?: unknown; data?: unknown }
  if (shape.length !== undefined || isAnyArrayBuffer(shape.buffer)) {
    return new FastBuffer(typeof shape.length === 'number' && shape.length > 0 ? (value as number[]) : 0)
  }
  if (shape.type === 'Buffer' && Array.isArray(shape.data)) return new FastBuffer(shape.data)
  const primitive: unknown = Reflect.get(value, Symbol.toPrimitive)?.call(value, 'string')
  return typeof primitive === 'string' ? from(primitive, encodingOrOffset) : undefined
}

function from(value: unknown, encodingOrOffset?: unknown, length?: unknown): Uint8Array {
  if (typeof value === 'string') {
    return fromText(value, (typeof encodingOrOffset === 'string' && encodingOrOffset) || undefined)
  }
  const made = typeof value === 'object' && value !== null && fromObject(value, encodingOrOffset, length)
  if (made) return made
  const expected = 'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object'
  throw invalidType('first argument', expected, value)
}

function allocUnsafe(size: unknown): Uint8Array {
  validateNumber(size, 'size', 0, maxLength)
  return new FastBuffer(size)
}

function base64Length(text: string): number {
  const padding = text.endsWith('==') ? 2 : text.endsWith('=') ? 1 : 0
  return ((text.length - padding) * 3) >>> 2
}

const statics = {
  poolSize: 8192,
  from,

  copyBytesFrom(view: Uint8Array, offset = 0, length?: number) {
    if (kindOf(view) !== 'TypedArray') throw invalidType('view', 'an instance of TypedArray', view)
    validateInteger(offset, 'offset', 0)
    if (length !== undefined) validateInteger(length, 'length', 0)
    return new FastBuffer(viewBytes(view.subarray(offset, length === undefined ? length : offset + length)))
  },

  of(...bytes: number[]) {
    return new FastBuffer(bytes)
  },

  alloc(size: unknown, value?: unknown, encoding?: unknown) {
    const bytes = allocUnsafe(size)
    return value === undefined || value === 0 || size === 0
      ? bytes
      : fill(bytes, value, 0, undefined, encoding)
  },

  allocUnsafe,

  allocUnsafeSlow(size: unknown) {
    return allocUnsafe(size)
  },

  isBuffer(value: unknown) {
    return value instanceof FastBuffer
  },

  compare(a: unknown, b: unknown) {
    validateBytes(a, 'buf1')
    validateBytes(b, 'buf2')
    return compareBytes(a, b)
  },

  isEncoding(name: unknown) {
    return findEncoding(name) !== undefined
  },

  concat(list: Uint8Array[], length?: number) {
    validateArray(list, 'list')
    if (list.length === 0) return new FastBuffer(0)
    if (length !== undefined) validateInteger(length, 'length', 0)
    let total = 0
    for (let index = 0; index < list.length; index++) {
      if (!(list[index] instanceof Uint8Array)) validateBytes(list[index], `list[${index}]`)
      total += list[index].length
    }
    const joined = new FastBuffer(length ?? total)
    for (let index = 0, at = 0; index < list.length && at < joined.length; index++) {
      const part = list[index]
      joined.set(at + part.length > joined.length ? part.subarray(0, joined.length - at) : part, at)
      at += part.length
    }
    return joined
  },

  byteLength(value: unknown, encoding?: unknown) {
    if (typeof value !== 'string') {
      if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength
      throw invalidType('string', 'of type string or an instance of Buffer or ArrayBuffer', value)
    }
    switch (findEncoding(encoding) ?? 'utf8') {
      case 'utf8':
        return utf8Length(value)
      case 'utf16le':
        return value.length * 2
      case 'hex':
        return value.length >>> 1
      case 'base64':
      case 'base64url':
        return base64Length(value)
      default:
        return value.length
    }
  },
}

let hasWarned = false
let packageCalls = 0

/** Looking at the stack is slow, so it stops after many calls from packages, as in Node. */
function warnUnlessInPackage(): void {
  const [caller] = require('../callers').callersOf(construct, 1)
  if (/[\\/]node_modules[\\/]/.test(caller?.getFileName() ?? '')) {
    hasWarned = ++packageCalls > 100
    return
  }
  hasWarned = true
  const advice = 'Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.'
  warnDeprecated('DEP0005', `Buffer() is deprecated due to security and usability issues. ${advice}`)
}

function construct(value: unknown, encodingOrOffset?: unknown, length?: unknown): Uint8Array {
  if (!hasWarned) warnUnlessInPackage()
  if (typeof value !== 'number') return from(value, encodingOrOffset, length)
  if (typeof encodingOrOffset === 'string') throw invalidType('string', 'of type string', value)
  return allocUnsafe(value)
}

construct.prototype = Object.assign(FastBuffer.prototype, numberMethods, methods)
defineHidden(construct.prototype, 'constructor', construct)
for (const [old, name] of [
  ['parent', 'buffer'],
  ['offset', 'byteOffset'],
] as const) {
  Object.defineProperty(construct.prototype, old, {
    get() {
      return this instanceof FastBuffer ? this[name] : undefined
    },
  })
}
Object.defineProperty(construct, Symbol.species, { value: FastBuffer, configurable: true })
Object.setPrototypeOf(Object.assign(construct, statics), Uint8Array)

export const Buffer = named('Buffer', construct) as unknown as BufferConstructor
