// `process.stdout` and `process.stderr`. They have methods of their own, so that printing does not
// load the stream library.

import { nextTick, write } from 'cellar:native'
import { fromText } from '../buffer/bytes'
import { requireEncoding } from '../buffer/encodings'
import { invalidType, typeError } from '../errors'

import EventEmitter = require('../events/emitter')

type Channel = 'stdout' | 'stderr'

function toBytes(chunk: unknown, encoding: string | undefined): ArrayBufferView {
  if (chunk === null) throw typeError('ERR_STREAM_NULL_VALUES', 'May not write null values to stream')
  if (typeof chunk === 'string') return fromText(chunk, encoding)
  if (ArrayBuffer.isView(chunk)) return chunk
  throw invalidType('chunk', 'of type string or an instance of Buffer, TypedArray, or DataView', chunk)
}

class WriteStream extends EventEmitter {
  readonly fd: number
  writable = true
  readonly _isStdio = true
  #channel: Channel
  #encoding: string | undefined

  constructor(channel: Channel, fd: number) {
    super()
    this.#channel = channel
    this.fd = fd
  }

  write(chunk: unknown, encoding?: unknown, callback?: unknown): boolean {
    const label = typeof encoding === 'string' ? encoding : this.#encoding
    write(this.#channel, typeof chunk === 'string' && label === undefined ? chunk : toBytes(chunk, label))
    const done = typeof encoding === 'function' ? encoding : callback
    if (typeof done === 'function') nextTick(() => done(null))
    return true
  }

  /** Later cells must still be able to print, so the stream stays open. */
  end(...args: unknown[]): this {
    const done = typeof args.at(-1) === 'function' ? (args.pop() as () => void) : undefined
    if (args[0] !== undefined && args[0] !== null) this.write(args[0], args[1])
    nextTick(() => {
      done?.()
      this.emit('finish')
      this.emit('close')
    })
    return this
  }

  destroy(): this {
    nextTick(() => this.emit('close'))
    return this
  }

  setDefaultEncoding(encoding: string): this {
    this.#encoding = requireEncoding(encoding)
    return this
  }

  // Every write goes out at once and in order, so there is nothing to hold back.
  cork(): void {}
  uncork(): void {}
}

// What a stream that is open and has nothing waiting says of itself.
Object.assign(WriteStream.prototype, {
  closed: false,
  destroyed: false,
  errored: null,
  writableAborted: false,
  writableCorked: 0,
  writableEnded: false,
  writableFinished: false,
  writableHighWaterMark: 65536,
  writableLength: 0,
  writableNeedDrain: false,
  writableObjectMode: false,
})

/** Called when the stream library loads. */
export function adoptWritable(base: { prototype: object }): void {
  Object.setPrototypeOf(WriteStream.prototype, base.prototype)
}

export const stdout = new WriteStream('stdout', 1)
export const stderr = new WriteStream('stderr', 2)
