import type { TransformStream } from 'node:stream/web'
import { Buffer } from '../buffer/buffer'
import { asBytes, fromText } from '../buffer/bytes'
import { byteTypes } from '../crypto/data'
import { invalidType, invalidValue } from '../errors'
import { inNode } from '../forward'
import { Codec, type Format } from '../zlib/codec'
import { constants } from '../zlib/constants'
import { defineInterface } from './interface'

import streams = require('../../stream/web')

const formats = new Map<unknown, Format>([
  ['deflate', 'zlib'],
  ['deflate-raw', 'raw'],
  ['gzip', 'gzip'],
])

/** Gives the output for a piece of input, or with none, for its end. */
type Convert = (bytes?: Uint8Array) => Iterable<Uint8Array>

/** Brotli is Node's, and is done in one piece at the end. */
function brotli(method: string): Convert {
  const pieces: Uint8Array[] = []
  return (bytes) => {
    if (!bytes) return [new Uint8Array(inNode('zlib')[method](Buffer.concat(pieces)) as Uint8Array)]
    pieces.push(new Uint8Array(bytes))
    return []
  }
}

function converter(name: unknown, level: number | undefined): Convert {
  if (name === 'brotli') return brotli(level === undefined ? 'brotliDecompressSync' : 'brotliCompressSync')
  const format = formats.get(`${name}`)
  if (!format) throw invalidValue('format', name)
  const codec = new Codec({ format, level })
  return (bytes) =>
    codec.run(bytes ?? new Uint8Array(0), bytes ? constants.Z_NO_FLUSH : constants.Z_FINISH, 1 << 16)
}

abstract class CodecStream {
  readonly #transform: TransformStream

  constructor(name: unknown, level?: number) {
    const convert = converter(name, level)
    const pass = (controller: { enqueue(piece: Uint8Array): void }, bytes?: Uint8Array) => {
      try {
        for (const piece of convert(bytes)) controller.enqueue(new Uint8Array(piece.buffer))
      } catch (cause) {
        throw Object.assign(new TypeError((cause as Error).message, { cause }), { code: Object(cause).code })
      }
    }
    this.#transform = new streams.TransformStream({
      transform(chunk, controller) {
        const bytes = typeof chunk === 'string' ? fromText(chunk) : asBytes(chunk)
        if (!bytes) throw invalidType('chunk', `an instance of ${byteTypes}`, chunk)
        pass(controller, bytes)
      },
      flush: (controller) => pass(controller),
    })
  }

  get readable() {
    return this.#transform.readable
  }

  get writable() {
    return this.#transform.writable
  }
}

export class CompressionStream extends CodecStream {
  constructor(format: unknown) {
    super(format, 6)
  }
}

export class DecompressionStream extends CodecStream {
  constructor(format: unknown) {
    super(format, undefined)
  }
}

defineInterface(CompressionStream, ['readable', 'writable'])
defineInterface(DecompressionStream, ['readable', 'writable'])
