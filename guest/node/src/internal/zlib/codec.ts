// One compression or decompression, with what Node adds to zlib: telling formats apart, gzip files
// of several members, and noticing input that is cut short.

import { makeZlib, runZlib, type ZlibStream } from 'cellar:native'
import { FastBuffer } from '../buffer/bytes'
import { constants } from './constants'

export type Format = 'zlib' | 'gzip' | 'raw'

export interface Settings {
  /** `either` decompresses zlib or gzip. */
  format: Format | 'either'
  /** `undefined` to decompress. */
  level?: number
  windowBits?: number
  dictionary?: ArrayBufferView
}

const firstGzipByte = 0x1f

function zlibError(code: string, message: string): Error {
  return Object.assign(new Error(message), { errno: constants[code], code })
}

export class Codec {
  /** Input that has been used, in bytes. */
  consumed = 0
  hasEnded = false
  #format: Settings['format']
  #stream: ZlibStream | undefined

  constructor(readonly settings: Settings) {
    this.#format = settings.format
  }

  /** Whether more input would be ignored. */
  get isDone(): boolean {
    return this.hasEnded && !this.#takesMembers
  }

  get #takesMembers(): boolean {
    return this.#format === 'gzip' && this.settings.level === undefined
  }

  #open(input: Uint8Array): ZlibStream {
    const { level, windowBits = 15, dictionary } = this.settings
    if (this.#format === 'either') this.#format = input[0] === firstGzipByte ? 'gzip' : 'zlib'
    this.hasEnded = false
    return makeZlib(this.#format, level, windowBits, dictionary)
  }

  /** Uses input until `limit` bytes are made. More may follow only if exactly that many were. */
  step(input: Uint8Array, flush: number, limit: number): Buffer {
    // Zeros after a gzip member are padding.
    if (this.hasEnded && (!this.#takesMembers || !input[0])) return new FastBuffer(0)
    if (this.#format === 'either' && input.length === 0 && flush !== constants.Z_FINISH)
      return new FastBuffer(0)
    if (this.hasEnded || !this.#stream) this.#stream = this.#open(input)
    let result: ReturnType<typeof runZlib>
    try {
      result = runZlib(this.#stream, input, flush, limit)
    } catch (error) {
      const { code, message } = error as Error & { code?: string }
      throw code?.startsWith('Z_') ? zlibError(code, message) : error
    }
    this.consumed += result.consumed
    this.hasEnded = result.ended
    return new FastBuffer(result.output)
  }

  /** Gives all the output for some input, in pieces of at most `limit` bytes. */
  *run(input: Uint8Array, flush: number, limit: number): Generator<Buffer, void> {
    const start = this.consumed
    for (let rest = input; ; ) {
      const output = this.step(rest, flush, limit)
      rest = input.subarray(this.consumed - start)
      if (output.length > 0) yield output
      if (this.hasEnded ? !this.#takesMembers || !rest[0] : output.length < limit) break
    }
    if (flush === constants.Z_FINISH && !this.hasEnded)
      throw zlibError('Z_BUF_ERROR', 'unexpected end of file')
  }
}
