import { decode, type Encoding } from 'cellar:native'
import { Buffer } from './internal/buffer/buffer'
import { FastBuffer, viewBytes } from './internal/buffer/bytes'
import { requireEncoding } from './internal/buffer/encodings'
import { invalidType } from './internal/errors'

const held = Symbol('held')

interface Decoder {
  encoding: Encoding
  /** The start of a character whose other bytes have not come yet. */
  [held]: Uint8Array | undefined
  write(chunk: unknown): string
}

function unfinishedUtf8(bytes: Uint8Array): number {
  for (let count = 1; count <= 3 && count <= bytes.length; count++) {
    const byte = bytes[bytes.length - count]
    if ((byte & 0xc0) === 0x80) continue
    const size = byte >= 0xf8 ? 1 : byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1
    return size > count ? count : 0
  }
  return 0
}

/** How many bytes at the end must wait for more. */
function unfinished(bytes: Uint8Array, encoding: Encoding): number {
  if (encoding === 'utf8') return unfinishedUtf8(bytes)
  if (encoding === 'base64' || encoding === 'base64url') return bytes.length % 3
  if (encoding !== 'utf16le') return 0
  const odd = bytes.length % 2
  return (bytes[bytes.length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd
}

// Not a class, because packages such as iconv-lite extend it with `StringDecoder.call(this)`.
function StringDecoder(this: Decoder, encoding?: unknown): void {
  this.encoding = requireEncoding(encoding || undefined)
  this[held] = undefined
}

Object.assign(StringDecoder.prototype, {
  write(this: Decoder, chunk: unknown): string {
    if (typeof chunk === 'string') return chunk
    if (!ArrayBuffer.isView(chunk))
      throw invalidType('buf', 'an instance of Buffer, TypedArray, or DataView', chunk)
    const bytes = this[held] ? Buffer.concat([this[held], viewBytes(chunk)]) : viewBytes(chunk)
    const end = bytes.length - unfinished(bytes, this.encoding)
    this[held] = end < bytes.length ? new FastBuffer(bytes.subarray(end)) : undefined
    return decode(bytes.subarray(0, end), this.encoding)
  },

  end(this: Decoder, chunk?: unknown): string {
    const text = chunk === undefined ? '' : this.write(chunk)
    const rest = this[held]
    this[held] = undefined
    return rest ? text + decode(rest, this.encoding) : text
  },
})

export = { StringDecoder }
