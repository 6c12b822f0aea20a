// Key derivation. Each `prepare…` checks its arguments and gives the work, which may itself fail.

import * as native from 'cellar:native'
import { FastBuffer } from '../buffer/bytes'
import { callBack } from '../call-back'
import { incompatibleOptions, outOfRange, rangeError } from '../errors'
import { inNode } from '../forward'
import { validateInteger, validateString } from '../validate'
import { toBytes, toSecret } from './data'
import { Digest } from './digests'
import { needsNode, requireDigest } from './hash'

const int32Max = 2 ** 31 - 1

function preparePbkdf2(...args: unknown[]) {
  const [password, salt, rounds, length, digest] = args
  if (needsNode(digest)) return () => inNode('crypto').pbkdf2Sync(...args)
  validateString(digest, 'digest')
  const [secret, seasoning] = [toBytes(password, 'password'), toBytes(salt, 'salt')]
  validateInteger(rounds, 'iterations', 1, int32Max)
  validateInteger(length, 'keylen', 0, int32Max)
  const name = requireDigest(digest)
  return () => new FastBuffer(native.pbkdf2(name, secret, seasoning, rounds, length))
}

function prepareScrypt(password: unknown, salt: unknown, length: unknown, given: unknown) {
  const [secret, seasoning] = [toBytes(password, 'password'), toBytes(salt, 'salt')]
  validateInteger(length, 'keylen', 0, int32Max)
  const options = (given ?? {}) as Record<string, unknown>
  const read = (short: string, long: string, fallback: number, max = 2 ** 32 - 1) => {
    if (short !== long && options[short] !== undefined && options[long] !== undefined) {
      throw incompatibleOptions(short, long)
    }
    const name = options[short] === undefined ? long : short
    const value = options[name] === undefined ? 0 : options[name]
    validateInteger(value, name, 0, max)
    return value || fallback
  }
  const cost = read('N', 'cost', 16384)
  const blockSize = read('r', 'blockSize', 8)
  const parallelism = read('p', 'parallelization', 1)
  const maxMemory = read('maxmem', 'maxmem', 32 << 20, Number.MAX_SAFE_INTEGER)
  const logCost = 31 - Math.clz32(cost)
  const invalid = (detail: string) =>
    rangeError('ERR_CRYPTO_INVALID_SCRYPT_PARAMS', `Invalid scrypt params${detail}`)
  if (cost < 2 || cost !== 2 ** logCost) throw invalid('')
  const isTooLarge = logCost >= 16 * blockSize || blockSize * parallelism >= 2 ** 30
  if (isTooLarge || 128 * blockSize * (cost + 2 + parallelism) > maxMemory)
    throw invalid(': memory limit exceeded')
  return () => new FastBuffer(native.scrypt(secret, seasoning, logCost, blockSize, parallelism, length))
}

function prepareHkdf(...args: unknown[]) {
  const [digest, key, salt, info, length] = args
  if (needsNode(digest)) return () => inNode('crypto').hkdfSync(...args)
  validateString(digest, 'digest')
  const [secret, seasoning, context] = [toSecret(key, 'ikm'), toBytes(salt, 'salt'), toBytes(info, 'info')]
  validateInteger(length, 'length', 0, int32Max)
  if (context.length > 1024) throw outOfRange('info', 'must not contain more than 1024 bytes', context.length)
  const name = requireDigest(digest)
  const extracted = Digest.keyed(name, seasoning).result(secret)
  if (length > 255 * extracted.length) throw rangeError('ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length')
  return () => {
    const keyed = Digest.keyed(name, extracted)
    const derived = new Uint8Array(length)
    let block: Uint8Array = new Uint8Array(0)
    for (let at = 0, counter = 1; at < length; at += block.length, counter++) {
      block = keyed.copy().add(block).add(context).result(Uint8Array.of(counter))
      derived.set(block.subarray(0, length - at), at)
    }
    return derived.buffer
  }
}

type Given = unknown

export const derivations = {
  pbkdf2Sync: (password: Given, salt: Given, rounds: Given, length: Given, digest: Given) =>
    preparePbkdf2(password, salt, rounds, length, digest)(),

  pbkdf2(password: Given, salt: Given, rounds: Given, length: Given, digest: Given, callback: Given): void {
    callBack(
      callback,
      preparePbkdf2(password, salt, rounds, length, typeof digest === 'function' ? undefined : digest),
    )
  },

  scryptSync: (password: Given, salt: Given, length: Given, options?: Given) =>
    prepareScrypt(password, salt, length, options)(),

  scrypt(password: Given, salt: Given, length: Given, options: Given, callback?: Given): void {
    callBack(
      callback ?? options,
      prepareScrypt(password, salt, length, callback === undefined ? undefined : options),
    )
  },

  hkdfSync: (digest: Given, key: Given, salt: Given, info: Given, length: Given) =>
    prepareHkdf(digest, key, salt, info, length)(),

  hkdf(digest: Given, key: Given, salt: Given, info: Given, length: Given, callback: Given): void {
    callBack(callback, prepareHkdf(digest, key, salt, info, length))
  },
}
