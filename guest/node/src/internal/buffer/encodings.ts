import type { Encoding } from 'cellar:native'
import { unknownEncoding } from '../errors'

const encodings = new Map<unknown, Encoding>([
  ['utf8', 'utf8'],
  ['utf-8', 'utf8'],
  ['utf16le', 'utf16le'],
  ['utf-16le', 'utf16le'],
  ['ucs2', 'utf16le'],
  ['ucs-2', 'utf16le'],
  ['latin1', 'latin1'],
  ['binary', 'latin1'],
  ['ascii', 'ascii'],
  ['hex', 'hex'],
  ['base64', 'base64'],
  ['base64url', 'base64url'],
])

export function findEncoding(name: unknown): Encoding | undefined {
  return encodings.get(name) ?? (typeof name === 'string' ? encodings.get(name.toLowerCase()) : undefined)
}

/** UTF-8 when no name is given. */
export function requireEncoding(name: unknown): Encoding {
  if (name === undefined) return 'utf8'
  const encoding = encodings.get(name) ?? findEncoding(`${name}`)
  if (encoding === undefined) throw unknownEncoding(name)
  return encoding
}
