import { platform } from 'cellar:native'
import { Buffer } from '../buffer/buffer'
import { fromText, isAnyArrayBuffer, viewBytes } from '../buffer/bytes'
import { bytesMethod, cloneMethod } from '../define'
import { invalidValue, missingArguments, typeError } from '../errors'
import { validateObject } from '../validate'
import { TextDecoder } from './encoding'
import { defineInterface, toUsvString } from './interface'

interface Options {
  type?: unknown
  endings?: unknown
  lastModified?: unknown
}

export class Blob {
  readonly #bytes: Uint8Array
  readonly #type: string

  constructor(parts: Iterable<unknown> = [], options?: Options | null) {
    if (typeof parts !== 'object' || typeof parts?.[Symbol.iterator] !== 'function') {
      throw typeError('ERR_INVALID_ARG_TYPE', 'The "sources" argument must be a sequence.')
    }
    if (options !== undefined && options !== null) validateObject(options, 'options')
    const { type = '', endings = 'transparent' } = options ?? {}
    if (endings !== 'transparent' && endings !== 'native') throw invalidValue('options.endings', endings)
    const toBytes = (part: unknown) => {
      if (part instanceof Blob) return part.#bytes
      if (ArrayBuffer.isView(part)) return viewBytes(part)
      if (isAnyArrayBuffer(part)) return new Uint8Array(part)
      if (endings === 'transparent') return fromText(`${part}`)
      return fromText(`${part}`.replace(/\r?\n/g, platform().os === 'win32' ? '\r\n' : '\n'))
    }
    this.#bytes = Buffer.concat(Array.from(parts, toBytes))
    this.#type = /[^ -~]/.test(`${type}`) ? '' : `${type}`.toLowerCase()
  }

  get size(): number {
    return this.#bytes.length
  }

  get type(): string {
    return this.#type
  }

  /** The bytes themselves, which must not be changed. */
  [bytesMethod](): Uint8Array {
    return this.#bytes
  }

  [cloneMethod](): Blob {
    return new Blob([this], { type: this.#type })
  }

  slice(start?: number, end?: number, type?: string): Blob {
    return new Blob([this.#bytes.subarray(start, end)], { type })
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(this.#bytes)
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return new Uint8Array(this.#bytes).buffer
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(this.#bytes)
  }

  stream() {
    const { ReadableStream } = require('../../stream/web') as typeof import('node:stream/web')
    return new ReadableStream({
      type: 'bytes',
      start: (controller) => {
        if (this.size > 0) controller.enqueue(new Uint8Array(this.#bytes))
        controller.close()
      },
    })
  }
}

export class File extends Blob {
  readonly #name: string
  readonly #lastModified: number

  constructor(parts: Iterable<unknown>, name: unknown, options?: Options | null) {
    if (arguments.length < 2) throw missingArguments('fileBits', 'fileName')
    super(parts, options)
    this.#name = toUsvString(name)
    const { lastModified } = options ?? {}
    this.#lastModified = lastModified === undefined ? Date.now() : +(lastModified as number) || 0
  }

  get name(): string {
    return this.#name
  }

  get lastModified(): number {
    return this.#lastModified
  }

  override [cloneMethod](): Blob {
    return new File([this], this.#name, { type: this.type, lastModified: this.#lastModified })
  }
}

defineInterface(Blob, ['size', 'type'])
defineInterface(File, ['size', 'type', 'name', 'lastModified'])
