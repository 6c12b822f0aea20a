// The methods of a buffer, apart from those for numbers.

import { compareBytes, decode, findBytes, type InspectOptions, inspect, namedKeys } from 'cellar:native'
import { inspectCustom } from '../define'
import { invalidType, invalidValue, outOfRange, rangeError } from '../errors'
import { validateInteger, validateString } from '../validate'
import { fromText, maxLength, outOfBounds, validateBytes, viewBytes } from './bytes'
import { findEncoding, requireEncoding } from './encodings'

export const settings = { inspectMaxBytes: 50 }

const { subarray } = Uint8Array.prototype

function toIndex(value: unknown, name: string, max = Infinity): number {
  const index = Math.floor(Number(value)) || 0
  if (index < 0 || index > max) throw outOfRange(name, max === Infinity ? '>= 0' : `>= 0 && <= ${max}`, index)
  return index
}

/** With a `stride` of 2, only matches that start on a UTF-16 unit count. */
function findFrom(
  bytes: Uint8Array,
  needle: Uint8Array,
  from: number,
  backwards: boolean,
  stride: number,
): number {
  let position = from - (from % stride)
  while (position >= 0) {
    const start = backwards ? 0 : position
    const found = findBytes(
      bytes.subarray(start, backwards ? position + needle.length : undefined),
      needle,
      backwards,
    )
    if (found < 0) break
    if ((start + found) % stride === 0) return start + found
    position = start + found + (backwards ? -1 : 1)
  }
  return -1
}

function search(
  bytes: Uint8Array,
  value: unknown,
  offset: unknown,
  label: unknown,
  backwards: boolean,
): number {
  if (typeof offset === 'string') return search(bytes, value, undefined, offset, backwards)
  let from = Math.trunc(Number(offset))
  if (Number.isNaN(from)) from = backwards ? bytes.length : 0
  if (typeof value === 'number') return search(bytes, Uint8Array.of(value), from, undefined, backwards)
  const needle = typeof value === 'string' ? fromText(value, label) : value
  if (!(needle instanceof Uint8Array)) {
    throw invalidType('value', 'one of type number or string or an instance of Buffer or Uint8Array', value)
  }
  if (from < 0) from += bytes.length
  if (from < 0 && backwards && needle.length > 0) return -1
  from = Math.min(Math.max(from, 0), bytes.length)
  if (needle.length === 0) return from
  if (findEncoding(label) !== 'utf16le') return findFrom(bytes, needle, from, backwards, 1)
  return needle.length < 2 ? -1 : findFrom(bytes, needle.subarray(0, needle.length & ~1), from, backwards, 2)
}

/** Doubles the filled part each time, so that the loop is short. */
function repeatInto(target: Uint8Array, pattern: Uint8Array): void {
  target.set(pattern.subarray(0, target.length))
  for (let filled = pattern.length; filled < target.length; filled *= 2) target.copyWithin(filled, 0, filled)
}

function swap<B extends Uint8Array>(bytes: B, size: number): B {
  if (bytes.length % size !== 0) {
    throw rangeError('ERR_INVALID_BUFFER_SIZE', `Buffer size must be a multiple of ${size * 8}-bits`)
  }
  for (let start = 0; start < bytes.length; start += size) {
    for (let low = start, high = start + size - 1; low < high; low++, high--) {
      const byte = bytes[low]
      bytes[low] = bytes[high]
      bytes[high] = byte
    }
  }
  return bytes
}

function writeText(bytes: Uint8Array, text: unknown, offset: number, length: number, label: unknown): number {
  if (typeof text !== 'string')
    throw Object.assign(new TypeError('argument must be a string'), { code: 'ERR_INVALID_ARG_TYPE' })
  const encoding = requireEncoding(label || undefined)
  const room = Math.min(length, bytes.length - offset)
  // Only base64, which skips what it cannot read, may need more than two characters for a byte.
  const encoded = fromText(encoding.startsWith('base64') ? text : text.slice(0, 2 * room + 2), encoding)
  let count = Math.min(room, encoded.length)
  // A character that does not fit is left out whole.
  if (encoding === 'utf16le') count -= count % 2
  if (encoding === 'utf8') while ((encoded[count] & 0xc0) === 0x80) count--
  bytes.set(count === encoded.length ? encoded : encoded.subarray(0, count), offset)
  return count
}

export const methods: Record<PropertyKey, unknown> & ThisType<Uint8Array> = {
  toString(encoding?: unknown, start?: number, end?: number) {
    if (start === undefined && end === undefined) return decode(this, requireEncoding(encoding))
    const part = subarray.call(this, Math.max(start ?? 0, 0), end === undefined ? end : Math.max(end, 0))
    return decode(part, requireEncoding(encoding))
  },

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) }
  },

  slice(start?: number, end?: number) {
    return subarray.call(this, start, end)
  },

  equals(other: unknown) {
    validateBytes(other, 'otherBuffer')
    return compareBytes(this, other) === 0
  },

  compare(target: unknown, targetStart = 0, targetEnd?: number, sourceStart = 0, sourceEnd?: number) {
    validateBytes(target, 'target')
    validateInteger(targetStart, 'targetStart', 0, maxLength)
    if (targetEnd !== undefined) validateInteger(targetEnd, 'targetEnd', 0, target.length)
    validateInteger(sourceStart, 'sourceStart', 0, maxLength)
    if (sourceEnd !== undefined) validateInteger(sourceEnd, 'sourceEnd', 0, this.length)
    return compareBytes(this.subarray(sourceStart, sourceEnd), target.subarray(targetStart, targetEnd))
  },

  copy(target: unknown, targetStart?: number, sourceStart?: number, sourceEnd?: number) {
    if (!ArrayBuffer.isView(target))
      throw invalidType('target', 'an instance of Buffer or Uint8Array', target)
    const at = toIndex(targetStart, 'targetStart')
    const start = toIndex(sourceStart, 'sourceStart', this.length)
    const end = sourceEnd === undefined ? this.length : Math.min(toIndex(sourceEnd, 'sourceEnd'), this.length)
    const count = Math.min(end - start, target.byteLength - at)
    if (count <= 0) return 0
    const into = target instanceof Uint8Array ? target : viewBytes(target)
    into.set(this.subarray(start, start + count), at)
    return count
  },

  indexOf(value: unknown, offset?: unknown, encoding?: unknown) {
    return search(this, value, offset, encoding, false)
  },

  lastIndexOf(value: unknown, offset?: unknown, encoding?: unknown) {
    return search(this, value, offset, encoding, true)
  },

  includes(value: unknown, offset?: unknown, encoding?: unknown) {
    return search(this, value, offset, encoding, false) !== -1
  },

  fill(value: unknown, offset?: unknown, end?: unknown, encoding?: unknown) {
    return fill(this, value, offset, end, encoding)
  },

  write(text: unknown, offset?: unknown, length?: unknown, encoding?: unknown) {
    if (offset === undefined) return writeText(this, text, 0, this.length, undefined)
    if (length === undefined && typeof offset === 'string')
      return writeText(this, text, 0, this.length, offset)
    validateInteger(offset, 'offset', 0, this.length)
    if (length === undefined || typeof length === 'string') {
      return writeText(this, text, offset, this.length, length ?? encoding)
    }
    validateInteger(length, 'length', 0, this.length)
    return writeText(this, text, offset, length, encoding)
  },

  swap16() {
    return swap(this, 2)
  },

  swap32() {
    return swap(this, 4)
  },

  swap64() {
    return swap(this, 8)
  },

  [inspectCustom](_depth: number, options?: InspectOptions) {
    const shown = Math.min(settings.inspectMaxBytes, this.length)
    const hidden = this.length - shown
    let text = decode(this.subarray(0, shown), 'hex').match(/../g)?.join(' ') ?? ''
    if (hidden > 0) text += ` ... ${hidden} more byte${hidden > 1 ? 's' : ''}`
    const names = options
      ? namedKeys(this).filter((key) => Object.getOwnPropertyDescriptor(this, key)?.enumerable)
      : []
    if (names.length > 0) {
      const extras = Object.fromEntries(names.map((name) => [name, Reflect.get(this, name)]))
      const listed = inspect(extras, { ...options, breakLength: Infinity, compact: true }).slice(2, -2)
      text += this.length > 0 ? `, ${listed}` : listed
    }
    return `<${this.constructor.name} ${text}>`
  },
}

export function fill<B extends Uint8Array>(
  bytes: B,
  value: unknown,
  offset: unknown,
  end: unknown,
  label: unknown,
): B {
  if (typeof value === 'string') {
    if (typeof offset === 'string') return fill(bytes, value, 0, undefined, offset)
    if (typeof end === 'string') return fill(bytes, value, offset, undefined, end)
    if (label) validateString(label, 'encoding')
  }
  if (offset !== undefined) validateInteger(offset, 'offset', 0, maxLength)
  if (offset !== undefined && end !== undefined) validateInteger(end, 'end', 0, bytes.length)
  const target = offset === undefined ? bytes : bytes.subarray(offset, end as number | undefined)
  const pattern = typeof value === 'string' ? fromText(value, label || undefined) : value
  if (value === '' || !ArrayBuffer.isView(pattern)) repeatInto(target, Uint8Array.of(Number(value)))
  else if (pattern.byteLength > 0) repeatInto(target, viewBytes(pattern))
  else if (target.length > 0) throw invalidValue('value', value)
  return bytes
}

methods.toLocaleString = methods.toString
methods.inspect = methods[inspectCustom]

// Undocumented, but packages call them: `utf8Slice`, `latin1Write` and so on.
for (const encoding of ['utf8', 'ucs2', 'latin1', 'ascii', 'hex', 'base64', 'base64url']) {
  methods[`${encoding}Slice`] = function (this: Uint8Array, start = 0, end = this.length) {
    if (start < 0 || end > this.length) throw outOfBounds()
    return decode(this.subarray(start, end), requireEncoding(encoding))
  }
  methods[`${encoding}Write`] = function (
    this: Uint8Array,
    text: unknown,
    offset = 0,
    length = this.length - offset,
  ) {
    if (offset < 0 || offset > this.length) throw outOfBounds('offset')
    if (length < 0 || length > this.length - offset) throw outOfBounds('length')
    return writeText(this, text, offset, length, encoding)
  }
}
