import { decode, fillRandom, kindOf } from 'cellar:native'
import { illegalConstructor, missingArguments } from '../errors'
import { DOMException } from './dom-exception'
import { defineInterface, internalKey } from './interface'

export class Crypto {
  constructor(key?: symbol) {
    if (key !== internalKey) throw illegalConstructor()
  }

  getRandomValues(array: Uint8Array): Uint8Array {
    if (arguments.length === 0) throw missingArguments('array')
    if (kindOf(array) !== 'TypedArray' || array[Symbol.toStringTag].startsWith('Float')) {
      throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError')
    }
    if (array.byteLength > 65536)
      throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError')
    fillRandom(array)
    return array
  }

  /** No bytes are drawn ahead of time: a fork would repeat them. */
  randomUUID(): string {
    const bytes = new Uint8Array(16)
    fillRandom(bytes)
    bytes[6] = (bytes[6] & 0x0f) | 0x40
    bytes[8] = (bytes[8] & 0x3f) | 0x80
    const hex = decode(bytes, 'hex')
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`
  }
}

defineInterface(Crypto)

export const crypto = new Crypto(internalKey)
