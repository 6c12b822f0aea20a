// The base of `Gzip`, `Inflate` and the rest. Not a class, because pngjs calls `Inflate.call(this)`.

import { nextTick } from 'cellar:native'
import type { Transform, TransformCallback, TransformOptions } from 'node:stream'
import { Buffer } from '../buffer/buffer'
import { FastBuffer } from '../buffer/bytes'
import { plainError, rangeError, unsupported } from '../errors'
import { LazyTransform } from '../stream/lazy-transform'
import { Codec } from './codec'
import { constants } from './constants'
import { type Kind, type Options, toLevel, toNumber, toOptions } from './options'

// Taken now, because minizlib replaces `Buffer.concat` around its calls.
const { concat } = Buffer

const state = Symbol('state')
/** Marks an empty chunk that stands for a flush, so that it keeps its place among the writes. */
const flushKind = Symbol('flushKind')
const largestPiece = 16 << 20

interface State {
  options: Options
  codec: Codec
  /** Goes on with a write whose output the reader had no room for. */
  resume?: () => void
}

export interface Engine extends Transform {
  [state]: State
  bytesWritten: number
  _handle: object | null
  _writeState: Uint32Array
  _processChunk(input: Uint8Array, flush: number): Buffer
  flush(kind?: unknown, done?: unknown): void
}

function usable(engine: Engine): State {
  if (engine._handle) return engine[state]
  throw plainError('ERR_INTERNAL_ASSERTION', 'zlib binding closed')
}

/** What pngjs and minizlib use of Node's native binding. */
function makeHandle(engine: Engine) {
  return {
    close() {},
    writeSync(
      flush: number,
      from: Buffer,
      start: number,
      length: number,
      to: Buffer,
      at: number,
      room: number,
    ) {
      const { codec } = engine[state]
      const before = codec.consumed
      const output = codec.step(from.subarray(start, start + length), flush, room)
      to.set(output, at)
      engine._writeState.set([room - output.length, length - (codec.consumed - before)])
    },
  }
}

export function setUp(engine: Engine, kind: Kind, given: unknown): void {
  const options = toOptions(kind, given)
  const plain = { encoding: undefined, objectMode: false, writableObjectMode: false, flush: undefined }
  Reflect.apply(LazyTransform, engine, [given ? { ...(given as TransformOptions), ...plain } : undefined])
  engine[state] = { options, codec: new Codec(options) }
  Object.assign(engine, {
    bytesWritten: 0,
    _handle: makeHandle(engine),
    _writeState: new Uint32Array(2),
    _chunkSize: options.chunkSize,
    _finishFlushFlag: options.finishFlush,
    _outOffset: 0,
  })
}

/** Processes all of some input, as the functions without a stream do. */
export function processAll(engine: Engine, input: Uint8Array): unknown {
  const { finishFlush, info } = engine[state].options
  const buffer = engine._processChunk(input, finishFlush)
  return info ? { buffer, engine } : buffer
}

function pump(engine: Engine, input: Uint8Array, flush: number, done: TransformCallback): void {
  const current = engine[state]
  const { codec } = current
  const before = codec.consumed
  const pieces = codec.run(input, flush, current.options.chunkSize)
  const advance = () => {
    for (;;) {
      let piece: IteratorResult<Buffer, void>
      try {
        piece = pieces.next()
      } catch (error) {
        return done(error as Error)
      }
      engine.bytesWritten = codec.consumed
      if (piece.done) break
      // A small input can give any amount of output, so the reader sets the pace.
      if (!engine.push(piece.value)) return void Object.assign(current, { resume: advance })
      if (engine.destroyed) return done()
    }
    // Input past the end of the data ends the output early.
    if (codec.consumed - before < input.length) engine.push(null)
    done()
  }
  // Node reports nothing during a write.
  nextTick(advance)
}

const methods: ThisType<Engine> & Record<string, unknown> = {
  _processChunk(input: Uint8Array, flush: number): Buffer {
    const { codec, options } = usable(this)
    const limit = options.maxOutputLength
    const pieces = []
    let total = 0
    for (const piece of codec.run(input, flush, Math.min(limit + 1, largestPiece))) {
      pieces.push(piece)
      total += piece.length
      if (total > limit)
        throw rangeError('ERR_BUFFER_TOO_LARGE', `Cannot create a Buffer larger than ${limit} bytes`)
    }
    this.bytesWritten = codec.consumed
    return pieces.length === 1 ? pieces[0] : concat(pieces)
  },

  _transform(chunk: Buffer & { [flushKind]?: number }, _encoding: string, done: TransformCallback) {
    const { flush, finishFlush } = this[state].options
    const isLast = this.writableEnded && this.writableLength === chunk.length
    pump(this, chunk, isLast ? finishFlush : (chunk[flushKind] ?? flush), done)
  },

  _flush(done: TransformCallback) {
    pump(this, new FastBuffer(0), this[state].options.finishFlush, done)
  },

  _read(size: number) {
    const { resume } = this[state]
    this[state].resume = undefined
    if (resume) nextTick(resume)
    else Object.getPrototypeOf(LazyTransform.prototype)._read.call(this, size)
  },

  _destroy(error: Error | null, done: (error: Error | null) => void) {
    this._handle = null
    done(error)
  },

  flush(kind?: unknown, callback?: unknown) {
    const done = (typeof kind === 'function' ? kind : callback) as (() => void) | undefined
    const given = typeof kind === 'function' ? undefined : kind
    const flush = toNumber(given, 'kind', 0, constants.Z_BLOCK, constants.Z_FULL_FLUSH)
    if (!this.writableEnded) this.write(Object.assign(new FastBuffer(0), { [flushKind]: flush }), done)
    else if (done && this.writableFinished) nextTick(done)
    else if (done) this.once('end', done)
  },

  params(givenLevel: unknown, strategy: unknown, done?: () => void) {
    const level = toLevel(givenLevel, 'level')
    toNumber(strategy, 'strategy', 0, constants.Z_FIXED, 0)
    const { options, codec } = usable(this)
    if (options.level !== undefined && options.level !== level) {
      if (codec.consumed > 0 || this.writableLength > 0) throw unsupported('Changing the level after a write')
      options.level = level
    }
    if (done) nextTick(done)
  },

  reset() {
    const current = usable(this)
    current.codec = new Codec(current.options)
  },

  close(done?: () => void) {
    if (done) require('../../stream').finished(this, done)
    this.destroy()
  },
}

export const enginePrototype: object = Object.create(LazyTransform.prototype, {
  ...Object.getOwnPropertyDescriptors(methods),
  constructor: { value: LazyTransform, writable: true, configurable: true },
  _outBuffer: {
    get(this: Engine) {
      return new FastBuffer(this[state].options.chunkSize)
    },
  },
  _closed: {
    get(this: Engine) {
      return !this._handle
    },
  },
})
