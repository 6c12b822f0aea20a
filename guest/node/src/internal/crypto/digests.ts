// The digests that the guest has, by every name that OpenSSL gives them, and HMAC over them.

import { hash, hashNames } from 'cellar:native'
import { FastBuffer } from '../buffer/bytes'

/** Digests that only Node has. */
export const namesInNode = ['blake2b512', 'blake2s256', 'md5-sha1', 'shake128', 'shake256', 'sm3']

const aliases: Record<string, string> = { ripemd: 'ripemd160', rmd160: 'ripemd160', 'sha1-2': 'sha1' }
const names = new Set(hashNames())

export function findDigest(given: string): string | undefined {
  if (names.has(given)) return given
  const name = given
    .toLowerCase()
    .replace(/^(rsa-|ssl3-|id-rsassa-pkcs1-v1_5-with-)|withrsa(encryption)?$/g, '')
    .replace(/^(sha|ripemd)2?-/, '$1')
    .replace('/', '-')
  return names.has(name) ? name : Object.hasOwn(aliases, name) ? aliases[name] : undefined
}

export const isInNode = (name: string) => namesInNode.includes(name.toLowerCase().replace('shake-', 'shake'))

function blockSize(name: string): number {
  if (name.startsWith('sha3-')) return 200 - Number(name.slice('sha3-'.length)) / 4
  return name.startsWith('sha384') || name.startsWith('sha512') ? 128 : 64
}

/** A digest in progress. Its state is replaced and never changed, so a copy may share it. */
export class Digest {
  constructor(
    readonly name: string,
    private state?: ArrayBuffer,
    /** For an HMAC, the state of the outer digest. */
    private readonly outer?: ArrayBuffer,
  ) {}

  static keyed(name: string, key: Uint8Array): Digest {
    const block = new Uint8Array(blockSize(name))
    block.set(key.length > block.length ? new Uint8Array(hash(name, undefined, key, true)) : key)
    const words = new Uint32Array(block.buffer)
    const padded = (pad: number) =>
      hash(
        name,
        undefined,
        words.map((word) => word ^ pad),
        false,
      )
    return new Digest(name, padded(0x36363636), padded(0x5c5c5c5c))
  }

  /** A string is taken as UTF-8. */
  add(data: ArrayBufferView | string): this {
    this.state = hash(this.name, this.state, data, false)
    return this
  }

  copy(): Digest {
    return new Digest(this.name, this.state, this.outer)
  }

  /** The digest of what was added, and then of `last`. The state stays as it was. */
  result(last: ArrayBufferView | string = ''): Buffer<ArrayBuffer> {
    const inner = hash(this.name, this.state, last, true)
    return new FastBuffer(this.outer ? hash(this.name, this.outer, inner, true) : inner)
  }
}
