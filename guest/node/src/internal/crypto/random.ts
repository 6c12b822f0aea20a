// No bytes are drawn ahead of time: a fork would repeat them.

import { decode, fillRandom } from 'cellar:native'
import { asBytes, FastBuffer } from '../buffer/bytes'
import { callBack } from '../call-back'
import { invalidType, outOfRange } from '../errors'
import { validateBoolean, validateNumber, validateObject } from '../validate'

const int32Max = 2 ** 31 - 1
const widestRange = 2 ** 48 - 1

export function randomBytes(size: unknown, callback?: unknown): Buffer | undefined {
  validateNumber(size, 'size', 0, int32Max)
  const bytes = new FastBuffer(Math.trunc(size))
  fillRandom(bytes)
  return callback === undefined ? bytes : void callBack(callback, () => bytes)
}

export function randomFillSync(target: unknown, offset: unknown = 0, size?: unknown): unknown {
  const bytes = asBytes(target)
  if (!bytes) throw invalidType('buf', 'an instance of ArrayBuffer or ArrayBufferView', target)
  const unit = (target as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1
  const toBytes = (count: unknown, name: string, max: number) => {
    validateNumber(count, name)
    validateNumber(count * unit, name, 0, max)
    return Math.trunc(count * unit)
  }
  const start = toBytes(offset, 'offset', bytes.length)
  const end = size === undefined ? bytes.length : start + toBytes(size, 'size', int32Max)
  if (end > bytes.length) throw outOfRange('size + offset', `<= ${bytes.length}`, end)
  fillRandom(bytes.subarray(start, end))
  return target
}

export function randomFill(target: unknown, ...rest: unknown[]): void {
  const at = rest.findIndex((argument) => typeof argument === 'function')
  randomFillSync(target, ...(at < 0 ? rest : rest.slice(0, at)))
  callBack(rest[at < 0 ? 2 : at], () => target)
}

export function randomInt(first: unknown, second?: unknown, third?: unknown): number | undefined {
  const hasMin = second !== undefined && typeof second !== 'function'
  const [min, max, callback] = (hasMin ? [first, second, third] : [0, first, second]) as [
    number,
    number,
    unknown,
  ]
  if (!Number.isSafeInteger(min)) throw invalidType('min', 'a safe integer', min)
  if (!Number.isSafeInteger(max)) throw invalidType('max', 'a safe integer', max)
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max)
  const range = max - min
  if (range > widestRange) throw outOfRange(hasMin ? 'max - min' : 'max', `<= ${widestRange}`, range)
  // A draw from the incomplete last round would favour small results.
  const fairLimit = widestRange - (widestRange % range)
  let drawn: number
  do drawn = (randomBytes(6) as Buffer).readUIntBE(0, 6)
  while (drawn >= fairLimit)
  const result = min + (drawn % range)
  return callback === undefined ? result : void callBack(callback, () => result)
}

function makeUuid(version: 4 | 7, options: unknown): string {
  if (options !== undefined) {
    validateObject(options, 'options')
    const { disableEntropyCache = false } = options as { disableEntropyCache?: unknown }
    validateBoolean(disableEntropyCache, 'options.disableEntropyCache')
  }
  const bytes = randomBytes(16) as Buffer
  if (version === 7) bytes.writeUIntBE(Date.now(), 0, 6)
  bytes[6] = (bytes[6] & 0x0f) | (version << 4)
  bytes[8] = (bytes[8] & 0x3f) | 0x80
  const hex = decode(bytes, 'hex')
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`
}

export const randomUUID = (options?: unknown) => makeUuid(4, options)
export const randomUUIDv7 = (options?: unknown) => makeUuid(7, options)
