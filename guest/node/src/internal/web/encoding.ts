import {
  type Decoder,
  decode,
  decodeWith,
  encode,
  type InspectOptions,
  inspect,
  makeDecoder,
} from 'cellar:native'
import { asBytes } from '../buffer/bytes'
import { inspectCustom } from '../define'
import { invalidType, rangeError, typeError } from '../errors'
import { validateObject, validateString } from '../validate'
import { defineInterface } from './interface'

export class TextEncoder {
  get encoding(): string {
    return 'utf-8'
  }

  encode(text: unknown = ''): Uint8Array {
    return new Uint8Array(encode(`${text}`, 'utf8'))
  }

  encodeInto(text: unknown, into: unknown): { read: number; written: number } {
    validateString(text, 'src')
    if (!(into instanceof Uint8Array)) throw invalidType('dest', 'an instance of Uint8Array', into)
    // Each unit takes at least a byte. One more is kept so that no pair is cut in two.
    const bytes = new Uint8Array(encode(text.slice(0, into.length + 1), 'utf8'))
    let written = Math.min(bytes.length, into.length)
    while ((bytes[written] & 0xc0) === 0x80) written--
    const fitting = bytes.subarray(0, written)
    into.set(fitting)
    return { read: written === bytes.length ? text.length : decode(fitting, 'utf8').length, written }
  }

  [inspectCustom](_depth: number, options: InspectOptions): string {
    return inspect({ encoding: this.encoding }, options)
  }
}

export class TextDecoder {
  readonly #decoder: Decoder
  readonly #fatal: boolean
  readonly #ignoreBom: boolean

  constructor(label: unknown = 'utf-8', options: { fatal?: boolean; ignoreBOM?: boolean } | null = null) {
    if (options !== null) validateObject(options, 'options')
    this.#fatal = Boolean(options?.fatal)
    this.#ignoreBom = Boolean(options?.ignoreBOM)
    const decoder = makeDecoder(`${label}`, this.#fatal, this.#ignoreBom)
    if (!decoder) throw rangeError('ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`)
    this.#decoder = decoder
  }

  get encoding(): string {
    return this.#decoder.encoding
  }

  get fatal(): boolean {
    return this.#fatal
  }

  get ignoreBOM(): boolean {
    return this.#ignoreBom
  }

  decode(input: unknown = new Uint8Array(0), options: { stream?: boolean } | null = null): string {
    if (options !== null) validateObject(options, 'options')
    const bytes = ArrayBuffer.isView(input) ? input : asBytes(input)
    if (bytes === undefined) {
      const message =
        'The "list" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.'
      throw typeError('ERR_INVALID_ARG_TYPE', message)
    }
    const text = decodeWith(this.#decoder, bytes, !options?.stream)
    if (text !== undefined) return text
    throw typeError(
      'ERR_ENCODING_INVALID_ENCODED_DATA',
      `The encoded data was not valid for encoding ${this.encoding}`,
    )
  }
}

defineInterface(TextEncoder)
defineInterface(TextDecoder, ['encoding', 'fatal', 'ignoreBOM'])
