import type { TransformCallback, TransformOptions } from 'node:stream'
import { FastBuffer } from '../buffer/bytes'
import { findEncoding } from '../buffer/encodings'
import { callable } from '../define'
import { invalidType, invalidValue, plainError, typeError } from '../errors'
import { inNode } from '../forward'
import { LazyTransform } from '../stream/lazy-transform'
import { validateInteger, validateObject, validateString } from '../validate'
import { encodeResult, toBytes, toSecret } from './data'
import { Digest, findDigest, isInNode } from './digests'

type Options = TransformOptions & { outputLength?: number }

const digest = Symbol('digest')
const isFinal = Symbol('isFinal')

const finalized = () => plainError('ERR_CRYPTO_HASH_FINALIZED', 'Digest already called')

export function requireDigest(given: unknown, argument = 'digest'): string {
  validateString(given, argument)
  const name = findDigest(given)
  if (name === undefined) throw typeError('ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${given}`)
  return name
}

function toData(data: unknown, name: string, encoding?: unknown): ArrayBufferView | string {
  if (typeof data === 'string') return encoding === undefined ? data : toBytes(data, name, encoding)
  if (ArrayBuffer.isView(data)) return data
  throw invalidType(name, 'of type string or an instance of Buffer, TypedArray, or DataView', data)
}

function checkLength(state: Digest, length: unknown): void {
  if (length === undefined) return
  validateInteger(length, 'options.outputLength', 0, 2 ** 32 - 1)
  if (length === state.result().length) return
  const message = `Output length ${length} is invalid for ${state.name}, which does not support XOF`
  throw plainError('ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH', message)
}

abstract class Digester extends LazyTransform {
  [digest]: Digest;
  [isFinal] = false

  constructor(state: Digest, options: Options | undefined) {
    super(options)
    this[digest] = state
  }

  update(data: unknown, encoding?: unknown): this {
    if (this[isFinal]) throw finalized()
    if (encoding === 'hex' && typeof data === 'string' && data.length % 2 !== 0) {
      throw invalidValue('encoding', encoding, `is invalid for data of length ${data.length}`)
    }
    this[digest].add(toData(data, 'data', encoding))
    return this
  }

  override _transform(chunk: unknown, encoding: string, done: TransformCallback): void {
    this[digest].add(toData(chunk, 'chunk', encoding))
    done()
  }

  override _flush(done: TransformCallback): void {
    done(null, this[digest].result())
  }
}

function startDigest(algorithm: unknown): Digest {
  if (algorithm instanceof Digester) return algorithm[digest].copy()
  validateString(algorithm, 'algorithm')
  const name = findDigest(algorithm)
  if (name === undefined) throw new Error('Digest method not supported')
  return new Digest(name)
}

export const Hash = callable(
  class Hash extends Digester {
    constructor(algorithm: unknown, options?: Options) {
      super(startDigest(algorithm), options)
      checkLength(this[digest], options?.outputLength)
    }

    copy(options?: Options): Hash {
      if (this[isFinal]) throw finalized()
      return new Hash(this, options)
    }

    digest(encoding?: unknown): Buffer | string {
      if (this[isFinal]) throw finalized()
      const result = encodeResult(this[digest].result(), encoding)
      this[isFinal] = true
      return result
    }
  },
)

export const Hmac = callable(
  class Hmac extends Digester {
    constructor(algorithm: unknown, key: unknown, options?: Options) {
      super(Digest.keyed(requireDigest(algorithm, 'hmac'), toSecret(key, 'key', options?.encoding)), options)
    }

    digest(encoding?: unknown): Buffer | string {
      const result = encodeResult(this[isFinal] ? new FastBuffer(0) : this[digest].result(), encoding)
      this[isFinal] = true
      return result
    }
  },
)

export const needsNode = (algorithm: unknown) =>
  typeof algorithm === 'string' && findDigest(algorithm) === undefined && isInNode(algorithm)

export function createHash(algorithm: unknown, options?: Options) {
  return needsNode(algorithm) ? inNode('crypto').createHash(algorithm, options) : new Hash(algorithm, options)
}

export function createHmac(algorithm: unknown, key: unknown, options?: Options) {
  return needsNode(algorithm)
    ? inNode('crypto').createHmac(algorithm, key, options)
    : new Hmac(algorithm, key, options)
}

export function hash(algorithm: unknown, input: unknown, given: unknown = 'hex'): unknown {
  if (needsNode(algorithm)) return inNode('crypto').hash(algorithm, input, given)
  validateString(algorithm, 'algorithm')
  const data = toData(input, 'input')
  const options = typeof given === 'string' ? { outputEncoding: given } : given
  validateObject(options, 'options')
  const { outputEncoding = 'hex', outputLength } = options as Options & { outputEncoding?: unknown }
  validateString(outputEncoding, 'outputEncoding')
  if (outputEncoding !== 'buffer' && !findEncoding(outputEncoding))
    throw invalidValue('outputEncoding', outputEncoding)
  const state = startDigest(algorithm)
  checkLength(state, outputLength)
  return encodeResult(state.result(data), outputEncoding)
}
