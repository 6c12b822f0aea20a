// The forms in which `crypto` takes and gives bytes.

import { asBytes, fromText } from '../buffer/bytes'
import { findEncoding } from '../buffer/encodings'
import { invalidType } from '../errors'

export const byteTypes = 'ArrayBuffer, Buffer, TypedArray, or DataView'

export function toBytes(value: unknown, name: string, encoding?: unknown): Uint8Array {
  const bytes = typeof value === 'string' ? fromText(value, findEncoding(encoding)) : asBytes(value)
  if (bytes) return bytes
  throw invalidType(name, `of type string or an instance of ${byteTypes}`, value)
}

/** Also takes a secret `KeyObject` or `CryptoKey`, which lives in Node. */
export function toSecret(value: unknown, name: string, encoding?: unknown): Uint8Array {
  const key = value as { type?: unknown; export?: () => Uint8Array } | null | undefined
  if (key?.type !== 'secret') return toBytes(value, name, encoding)
  const exported = key.export ? key.export() : require('../../crypto').KeyObject.from(key).export()
  return toBytes(exported, name)
}

export function encodeResult(bytes: Buffer, encoding: unknown): Buffer | string {
  const known = encoding ? findEncoding(`${encoding}`) : undefined
  return known ? bytes.toString(known) : bytes
}
