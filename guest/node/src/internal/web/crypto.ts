import { fillRandom, hash, kindOf } from 'cellar:native'
import { asBytes } from '../buffer/bytes'
import { byteTypes } from '../crypto/data'
import { randomUUID } from '../crypto/random'
import { illegalConstructor, invalidThis, invalidType, missingArguments } from '../errors'
import { forwardTo, inNode } from '../forward'
import { DOMException } from './dom-exception'
import { defineInterface, internalKey } from './interface'

const digests = new Map(['1', '256', '384', '512'].map((size) => [`SHA-${size}`, `sha${size}`]))

export class SubtleCrypto {
  constructor(key?: symbol) {
    if (key !== internalKey) throw illegalConstructor()
  }

  async digest(algorithm: unknown, data: unknown): Promise<ArrayBuffer> {
    if (arguments.length < 2) throw missingArguments('algorithm', 'data')
    const bytes = asBytes(data)
    if (!bytes) throw invalidType('data', `an instance of ${byteTypes}`, data)
    const label = `${typeof algorithm === 'object' ? (algorithm as { name?: unknown })?.name : algorithm}`
    const name = digests.get(label.toUpperCase())
    if (name) return hash(name, undefined, bytes, true)
    if (/^(sha3-|cshake)/i.test(label)) return Object(inNode('crypto').subtle).digest(algorithm, data)
    throw new DOMException('Unrecognized algorithm name', 'NotSupportedError')
  }
}

Object.assign(
  SubtleCrypto.prototype,
  forwardTo(
    () => inNode('crypto').subtle,
    'encrypt decrypt sign verify generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey',
  ),
)

const subtle = new SubtleCrypto(internalKey)

export class Crypto {
  constructor(key?: symbol) {
    if (key !== internalKey) throw illegalConstructor()
  }

  get subtle(): SubtleCrypto {
    return subtle
  }

  getRandomValues(array: Uint8Array): Uint8Array {
    if (!(this instanceof Crypto)) throw invalidThis('Crypto')
    if (arguments.length === 0) throw missingArguments('array')
    if (kindOf(array) !== 'TypedArray' || array[Symbol.toStringTag].startsWith('Float')) {
      throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError')
    }
    if (array.byteLength > 65536)
      throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError')
    fillRandom(array)
    return array
  }

  randomUUID(): string {
    return randomUUID()
  }
}

/** Keys live in Node. This serves to recognise one. */
export class CryptoKey {
  constructor() {
    throw illegalConstructor()
  }

  static [Symbol.hasInstance](value: unknown): boolean {
    return require('../util/types').types.isCryptoKey(value)
  }
}

defineInterface(Crypto)
defineInterface(SubtleCrypto)

export const crypto = new Crypto(internalKey)
