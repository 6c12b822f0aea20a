import type { TransformStream } from 'node:stream/web'
import { fromText } from '../buffer/bytes'
import { asBytes, byteTypes } from '../crypto/data'
import { invalidType, invalidValue, unsupported } from '../errors'
import { Codec, type Format } from '../zlib/codec'
import { constants } from '../zlib/constants'
import { defineInterface } from './interface'

import streams = require('../../stream/web')

const formats = new Map<unknown, Format>([
  ['deflate', 'zlib'],
  ['deflate-raw', 'raw'],
  ['gzip', 'gzip'],
])

abstract class CodecStream {
  readonly #transform: TransformStream

  constructor(name: unknown, level?: number) {
    if (name === 'brotli') throw unsupported('Outside the zlib module, brotli')
    const format = formats.get(`${name}`)
    if (!format) throw invalidValue('format', name)
    const codec = new Codec({ format, level })
    const pass = (chunk: unknown, flush: number, controller: { enqueue(piece: Uint8Array): void }) => {
      const bytes = typeof chunk === 'string' ? fromText(chunk) : asBytes(chunk)
      if (!bytes) throw invalidType('chunk', `an instance of ${byteTypes}`, chunk)
      try {
        for (const piece of codec.run(bytes, flush, 1 << 16)) controller.enqueue(new Uint8Array(piece.buffer))
      } catch (cause) {
        throw Object.assign(new TypeError((cause as Error).message, { cause }), { code: Object(cause).code })
      }
    }
    this.#transform = new streams.TransformStream({
      transform: (chunk, controller) => pass(chunk, constants.Z_NO_FLUSH, controller),
      flush: (controller) => pass('', constants.Z_FINISH, controller),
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
