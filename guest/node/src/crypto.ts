import { hashNames } from 'cellar:native'
import { asBytes } from './internal/buffer/bytes'
import { constants } from './internal/crypto/constants'
import { byteTypes } from './internal/crypto/data'
import { derivations } from './internal/crypto/derive'
import { namesInNode } from './internal/crypto/digests'
import { createHash, createHmac, Hash, Hmac, hash } from './internal/crypto/hash'
import * as random from './internal/crypto/random'
import { defineHidden, resultNames } from './internal/define'
import { invalidType, rangeError } from './internal/errors'
import { forward } from './internal/forward'
import { deprecate } from './internal/util/functions'
import { crypto as webcrypto } from './internal/web/crypto'

function timingSafeEqual(first: unknown, second: unknown): boolean {
  const [a, b] = [first, second].map((value, index) => {
    const bytes = asBytes(value)
    if (!bytes) throw invalidType(`buf${index + 1}`, `an instance of ${byteTypes}`, value)
    return bytes
  })
  if (a.length !== b.length) {
    throw rangeError('ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length')
  }
  let difference = 0
  for (let index = 0; index < a.length; index++) difference |= a[index] ^ b[index]
  return difference === 0
}

const deprecatedClass = (type: typeof Hash | typeof Hmac, code: string) =>
  deprecate(type as never, `crypto.${type.name} constructor is deprecated.`, code)

const inNodeOnly = forward(
  'crypto',
  'argon2 argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv createDiffieHellman ' +
    'createDiffieHellmanGroup createECDH createPrivateKey createPublicKey createSecretKey createSign createVerify ' +
    'decapsulate diffieHellman encapsulate generateKey generateKeyPair generateKeyPairSync generateKeySync ' +
    'generatePrime generatePrimeSync getCipherInfo getCiphers getCurves getDiffieHellman privateDecrypt ' +
    'privateEncrypt publicDecrypt publicEncrypt secureHeapUsed setEngine setFips sign verify Certificate ' +
    'Certificate.exportChallenge Certificate.exportPublicKey Certificate.verifySpkac Cipheriv Decipheriv ' +
    'DiffieHellman DiffieHellmanGroup ECDH ECDH.convertKey KeyObject KeyObject.from Sign Verify X509Certificate',
)
defineHidden(inNodeOnly.generateKeyPair, resultNames, ['publicKey', 'privateKey'])

const crypto = {
  ...inNodeOnly,
  ...derivations,
  ...random,
  createHash,
  createHmac,
  hash,
  Hash: deprecatedClass(Hash, 'DEP0179'),
  Hmac: deprecatedClass(Hmac, 'DEP0181'),
  getHashes: () => [...hashNames(), ...namesInNode].sort(),
  getFips: () => 0,
  getRandomValues: (array: Uint8Array) => webcrypto.getRandomValues(array),
  timingSafeEqual,
  constants,
  webcrypto,
  subtle: webcrypto.subtle,
}

for (const name of ['pseudoRandomBytes', 'prng', 'rng']) defineHidden(crypto, name, random.randomBytes)

export = crypto
