import type { TransformStream } from 'node:stream/web'
import { defineLazy } from '../internal/define'
import '../internal/stream/web-internals'
import { TextDecoder, TextEncoder } from '../internal/web/encoding'
import { defineInterface } from '../internal/web/interface'

import streams = require('../internal/vendor/web-streams')

class TextEncoderStream {
  readonly #transform: TransformStream

  constructor() {
    const encoder = new TextEncoder()
    // The first half of a surrogate pair waits for the next chunk.
    let held = ''
    this.#transform = new streams.TransformStream({
      transform(chunk, controller) {
        const text = `${held}${chunk}`
        const end = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.length - 1 : text.length
        held = text.slice(end)
        if (end > 0) controller.enqueue(encoder.encode(text.slice(0, end)))
      },
      flush(controller) {
        if (held !== '') controller.enqueue(encoder.encode(held))
      },
    })
  }

  get encoding(): string {
    return 'utf-8'
  }

  get readable() {
    return this.#transform.readable
  }

  get writable() {
    return this.#transform.writable
  }
}

class TextDecoderStream {
  readonly #decoder: TextDecoder
  readonly #transform: TransformStream

  constructor(...args: ConstructorParameters<typeof TextDecoder>) {
    const decoder = new TextDecoder(...args)
    const pass = (text: string, controller: { enqueue(text: string): void }) => {
      if (text !== '') controller.enqueue(text)
    }
    this.#decoder = decoder
    this.#transform = new streams.TransformStream({
      transform: (chunk, controller) => pass(decoder.decode(chunk ?? null, { stream: true }), controller),
      flush: (controller) => pass(decoder.decode(), controller),
    })
  }

  get encoding(): string {
    return this.#decoder.encoding
  }

  get fatal(): boolean {
    return this.#decoder.fatal
  }

  get ignoreBOM(): boolean {
    return this.#decoder.ignoreBOM
  }

  get readable() {
    return this.#transform.readable
  }

  get writable() {
    return this.#transform.writable
  }
}

defineInterface(TextEncoderStream, ['encoding', 'readable', 'writable'])
defineInterface(TextDecoderStream, ['encoding', 'fatal', 'ignoreBOM', 'readable', 'writable'])

const web = { ...streams, TextEncoderStream, TextDecoderStream }
for (const name of ['CompressionStream', 'DecompressionStream'])
  defineLazy(web, name, () => require('../internal/web/compression')[name])

export = web
