// The methods that read and write numbers, such as `readUInt16LE`.

import { named } from '../define'
import { invalidType, outOfRange } from '../errors'
import { validateNumber } from '../validate'
import { outOfBounds } from './bytes'

type Numeric = number | bigint
type ViewType =
  'Int8' | 'Uint8' | `${'Int' | 'Uint'}${16 | 32}` | `Float${32 | 64}` | `Big${'Int' | 'Uint'}64`

export const numberMethods: Record<string, unknown> = {}

function add(name: string, method: object): void {
  numberMethods[name] = named(name, method)
  numberMethods[name.replace('UInt', 'Uint')] = method
}

function viewAt(bytes: Uint8Array, offset: number, size: number): DataView {
  if (typeof offset !== 'number') throw invalidType('offset', 'of type number', offset)
  const last = bytes.length - size
  if (Math.floor(offset) !== offset) throw outOfRange('offset', 'an integer', offset)
  if (last < 0) throw outOfBounds()
  if (offset < 0 || offset > last) throw outOfRange('offset', `>= 0 and <= ${last}`, offset)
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
  const isInteger = !type.startsWith('Float')
  const isBig = type.startsWith('Big')
  const signed = !type.includes('Uint')
  add(`read${name}`, function (this: Uint8Array, offset = 0) {
    return get.call(viewAt(this, offset, size), 0, littleEndian)
  })
  add(`write${name}`, function (this: Uint8Array, given: Numeric, offset = 0) {
    const value = isBig ? given : +(given as number)
    if (isInteger) checkFits(value, size, signed)
    set.call(viewAt(this, offset, size), 0, value, littleEndian)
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

addFixedWidth('Int8', 'Int8', 1, true)
addFixedWidth('UInt8', 'Uint8', 1, true)
for (const order of ['LE', 'BE']) {
  const littleEndian = order === 'LE'
  addFixedWidth(`Int16${order}`, 'Int16', 2, littleEndian)
  addFixedWidth(`UInt16${order}`, 'Uint16', 2, littleEndian)
  addFixedWidth(`Int32${order}`, 'Int32', 4, littleEndian)
  addFixedWidth(`UInt32${order}`, 'Uint32', 4, littleEndian)
  addFixedWidth(`BigInt64${order}`, 'BigInt64', 8, littleEndian)
  addFixedWidth(`BigUInt64${order}`, 'BigUint64', 8, littleEndian)
  addFixedWidth(`Float${order}`, 'Float32', 4, littleEndian)
  addFixedWidth(`Double${order}`, 'Float64', 8, littleEndian)
  addVariableWidth(`Int${order}`, true, littleEndian)
  addVariableWidth(`UInt${order}`, false, littleEndian)
}
