// The methods that read and write numbers, such as `readUInt16LE`.

import { named } from '../define'
import { invalidType, outOfRange } from '../errors'
import { validateNumber } from '../validate'
import { outOfBounds } from './bytes'

type Numeric = number | bigint
type ViewType = `Float${32 | 64}` | `Big${'Int' | 'Uint'}64`

export const numberMethods: Record<string, unknown> = {}

function add(name: string, method: object): void {
  numberMethods[name] = named(name, method)
  numberMethods[name.replace('UInt', 'Uint')] = method
}

function checkOffset(bytes: Uint8Array, offset: number, size: number): void {
  if (typeof offset !== 'number') throw invalidType('offset', 'of type number', offset)
  const last = bytes.length - size
  if (Math.floor(offset) !== offset) throw outOfRange('offset', 'an integer', offset)
  if (last < 0) throw outOfBounds()
  if (offset < 0 || offset > last) throw outOfRange('offset', `>= 0 and <= ${last}`, offset)
}

function viewAt(bytes: Uint8Array, offset: number, size: number): DataView {
  checkOffset(bytes, offset, size)
  return new DataView(bytes.buffer, bytes.byteOffset + offset, size)
}

function checkFits(value: Numeric, size: number, signed: boolean): void {
  const bits = size * 8 - (signed ? 1 : 0)
  const limit = 2 ** bits
  if (!(value >= limit || value < (signed ? -limit : 0) || (size < 8 && value > limit - 1))) return
  const n = size === 8 ? 'n' : ''
  const power = `2${n} ** ${bits}${n}`
  const range =
    size > 4
      ? `>= ${signed ? `-(${power})` : `0${n}`} and < ${power}`
      : `>= ${signed ? -limit : 0} and <= ${limit - 1}`
  throw outOfRange('value', range, value)
}

function addFixedWidth(name: string, type: ViewType, size: number, littleEndian: boolean): void {
  const get = DataView.prototype[`get${type}`] as (offset: number, littleEndian: boolean) => Numeric
  const set = DataView.prototype[`set${type}`] as (
    offset: number,
    value: Numeric,
    littleEndian: boolean,
  ) => void
  const isBig = type.startsWith('Big')
  const signed = !type.includes('Uint')
  add(`read${name}`, function (this: Uint8Array, offset = 0) {
    return get.call(viewAt(this, offset, size), 0, littleEndian)
  })
  add(`write${name}`, function (this: Uint8Array, given: Numeric, offset = 0) {
    // Multiplying refuses all but a BigInt, where the view would convert a string.
    const value = isBig ? (given as bigint) * 1n : +(given as number)
    if (isBig) checkFits(value, size, signed)
    set.call(viewAt(this, offset, size), 0, value, littleEndian)
    return offset + size
  })
}

/** Binary parsers call these in their inner loops, where making a view would cost most of the time. */
function addSmallInteger(name: string, size: 1 | 2 | 4, littleEndian: boolean): void {
  const signed = name[0] === 'I'
  const spareBits = 32 - size * 8
  const max = 2 ** (size * 8 - (signed ? 1 : 0)) - 1
  const min = signed ? -max - 1 : 0
  const [lowest, step] = littleEndian ? [0, 1] : [size - 1, -1]
  const last = size - 1
  add(`read${name}`, function (this: Uint8Array, offset = 0) {
    if (typeof offset !== 'number' || this[offset] === undefined || this[offset + last] === undefined) {
      checkOffset(this, offset, size)
    }
    const at = offset + lowest
    let bits = this[at]
    if (size > 1) bits |= this[at + step] << 8
    if (size > 2) bits |= (this[at + 2 * step] << 16) | (this[at + 3 * step] << 24)
    return signed ? (bits << spareBits) >> spareBits : bits >>> 0
  })
  add(`write${name}`, function (this: Uint8Array, given: number, offset = 0) {
    const value = +given
    if (value > max || value < min) checkFits(value, size, signed)
    if (typeof offset !== 'number' || this[offset] === undefined || this[offset + last] === undefined) {
      checkOffset(this, offset, size)
    }
    const at = offset + lowest
    this[at] = value
    if (size > 1) this[at + step] = value >> 8
    if (size > 2) {
      this[at + 2 * step] = value >> 16
      this[at + 3 * step] = value >> 24
    }
    return offset + size
  })
}

function validateWidth(size: unknown): void {
  validateNumber(size, 'byteLength')
  if (Math.floor(size) !== size) throw outOfRange('byteLength', 'an integer', size)
  if (size < 1 || size > 6) throw outOfRange('byteLength', '>= 1 and <= 6', size)
}

function addVariableWidth(name: string, signed: boolean, littleEndian: boolean): void {
  add(`read${name}`, function (this: Uint8Array, offset: number, size: number) {
    validateNumber(offset, 'offset')
    validateWidth(size)
    const view = viewAt(this, offset, size)
    let value = 0
    for (let index = 0; index < size; index++) {
      value = value * 256 + view.getUint8(littleEndian ? size - 1 - index : index)
    }
    return signed && value >= 2 ** (size * 8 - 1) ? value - 2 ** (size * 8) : value
  })
  add(`write${name}`, function (this: Uint8Array, value: number, offset: number, size: number) {
    validateWidth(size)
    checkFits(+value, size, signed)
    const view = viewAt(this, offset, size)
    let rest = Math.trunc(value)
    for (let index = 0; index < size; index++) {
      view.setUint8(littleEndian ? index : size - 1 - index, rest)
      rest = Math.floor(rest / 256)
    }
    return offset + size
  })
}

addSmallInteger('Int8', 1, true)
addSmallInteger('UInt8', 1, true)
for (const order of ['LE', 'BE']) {
  const littleEndian = order === 'LE'
  addSmallInteger(`Int16${order}`, 2, littleEndian)
  addSmallInteger(`UInt16${order}`, 2, littleEndian)
  addSmallInteger(`Int32${order}`, 4, littleEndian)
  addSmallInteger(`UInt32${order}`, 4, littleEndian)
  addFixedWidth(`BigInt64${order}`, 'BigInt64', 8, littleEndian)
  addFixedWidth(`BigUInt64${order}`, 'BigUint64', 8, littleEndian)
  addFixedWidth(`Float${order}`, 'Float32', 4, littleEndian)
  addFixedWidth(`Double${order}`, 'Float64', 8, littleEndian)
  addVariableWidth(`Int${order}`, true, littleEndian)
  addVariableWidth(`UInt${order}`, false, littleEndian)
}
