import { decode, type Encoding } from 'cellar:native'
import { Buffer } from './internal/buffer/buffer'
import { FastBuffer, viewBytes } from './internal/buffer/bytes'
import { requireEncoding } from './internal/buffer/encodings'
import { invalidThis, invalidType } from './internal/errors'

const held = Symbol('held')

interface Decoder {
  encoding: Encoding
  /** The start of a character whose other bytes have not come yet. */
  [held]: Uint8Array | undefined
  write(chunk: unknown): string
}

const utf8Size = (first: number) =>
  first >= 0xf8 ? 1 : first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : first >= 0xc0 ? 2 : 1

function unfinishedUtf8(bytes: Uint8Array): number {
  for (let count = 1; count <= 3 && count <= bytes.length; count++) {
    const byte = bytes[bytes.length - count]
    if ((byte & 0xc0) === 0x80) continue
    return utf8Size(byte) > count ? count : 0
  }
  return 0
}

const isLead = (highByte: number) => (highByte & 0xfc) === 0xd8

/** How many bytes at the end must wait for more. With `continues`, the first ones already did. */
function unfinished(bytes: Uint8Array, encoding: Encoding, continues: boolean): number {
  if (encoding === 'utf8') return unfinishedUtf8(bytes)
  if (encoding === 'base64' || encoding === 'base64url') return bytes.length % 3
  if (encoding !== 'utf16le') return 0
  if (bytes.length % 2 === 1) return continues && bytes.length === 3 && isLead(bytes[1]) ? 3 : 1
  return isLead(bytes[bytes.length - 1]) ? 2 : 0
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
    if (this.encoding === undefined) throw invalidThis('StringDecoder')
    const bytes = this[held] ? Buffer.concat([this[held], viewBytes(chunk)]) : viewBytes(chunk)
    const end = bytes.length - unfinished(bytes, this.encoding, this[held] !== undefined)
    this[held] = end < bytes.length ? new FastBuffer(bytes.subarray(end)) : undefined
    return decode(bytes.subarray(0, end), this.encoding)
  },

  text(this: Decoder, bytes: Uint8Array, offset: number): string {
    this[held] = undefined
    return this.write(bytes.subarray(offset))
  },

  end(this: Decoder, chunk?: unknown): string {
    const text = chunk === undefined ? '' : this.write(chunk)
    const rest = this[held]
    this[held] = undefined
    return rest ? text + decode(rest, this.encoding) : text
  },
})

/** The size of the character whose start is held. */
function heldSize({ encoding, [held]: bytes }: Decoder): number {
  if (bytes === undefined) return 0
  if (encoding === 'utf8') return utf8Size(bytes[0])
  return encoding !== 'utf16le' ? 3 : bytes.length < 2 ? 2 : 4
}

// Undocumented, but packages read them to learn whether a character was cut short.
for (const [name, read] of Object.entries({
  lastChar: (decoder: Decoder) => Buffer.concat([decoder[held] ?? new FastBuffer(0)], 4),
  lastNeed: (decoder: Decoder) => heldSize(decoder) - (decoder[held]?.length ?? 0),
  lastTotal: heldSize,
})) {
  Object.defineProperty(StringDecoder.prototype, name, {
    enumerable: true,
    configurable: true,
    get() {
      return read(this)
    },
  })
}

export = { StringDecoder }
