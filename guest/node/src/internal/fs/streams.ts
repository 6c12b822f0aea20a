// Not classes, because packages such as graceful-fs extend these with `ReadStream.apply(this)`.

import { nextTick } from 'cellar:native'
import type * as NodeStream from 'node:stream'
import { Buffer } from '../buffer/buffer'
import { FastBuffer } from '../buffer/bytes'
import { invalidThis, invalidType, outOfRange, plainError } from '../errors'
import { warnDeprecated } from '../process/warnings'
import { validateFunction, validateInteger } from '../validate'
import { type Options, toOptions, toPath } from './arguments'
import { FileHandle, writers } from './file-handle'

const loadStream = (): typeof NodeStream => require('../../stream')

type Done = (error?: Error | null) => void
type Calls = Record<'open' | 'close' | 'read' | 'write' | 'writev' | 'fsync', (...args: unknown[]) => void>

interface StreamOptions extends Options {
  fd?: unknown
  flags?: string
  start?: number
  end?: number
  autoClose?: boolean
  fs?: Partial<Calls>
}

const defaultChunkSize = 65536
const calls = Symbol('kFs')

interface FileFields {
  fd: number | null
  path?: unknown
  flags: unknown
  mode: unknown
  start: number | undefined
  pos: number | undefined
  flush?: boolean
  open?(): void
  [calls]: Calls
}

type FileStream = FileFields & NodeStream.Duplex
type Reader = FileFields & Omit<NodeStream.Readable, 'end'> & { end: number; bytesRead: number }
type Writer = FileFields & NodeStream.Writable & { bytesWritten: number }

/** A stream over a handle goes through its methods, which a program may have replaced. */
function callsOn(handle: FileHandle): Calls {
  const through =
    (method: string) =>
    (_fd: unknown, ...args: unknown[]) => {
      const done = args.pop() as (error: unknown, count?: number) => void
      Reflect.get(handle, method)
        .apply(handle, args)
        .then(
          (result?: Record<string, number>) =>
            nextTick(() => done(null, result?.bytesRead ?? result?.bytesWritten)),
          (error: unknown) => nextTick(() => done(error)),
        )
    }
  const [close, read, write, writev, fsync] = ['close', 'read', 'write', 'writev', 'sync'].map(through)
  return { close, read, write, writev, fsync } as Calls
}

/** Sets the fields that both kinds have, and gives the options for the base class. */
function prepare(file: FileFields, path: unknown, options: StreamOptions, defaultFlags: string): object {
  const { fd, start } = options
  const fs: Calls = require('../../fs')
  file[calls] = options.fs ? { ...fs, writev: undefined as never, ...options.fs } : fs
  for (const name of ['open', 'close', defaultFlags === 'r' ? 'read' : 'write', 'writev'] as const) {
    const call = options.fs?.[name]
    if (call !== undefined) validateFunction(call, `options.fs.${name}`)
  }
  if (fd === undefined || fd === null) {
    const name = toPath(path)
    Object.assign(file, { fd: null, path: path instanceof Uint8Array ? path : name })
    file.flags = options.flags ?? defaultFlags
    file.mode = options.mode ?? 0o666
  } else if (fd instanceof FileHandle) {
    if (options.fs)
      throw plainError('ERR_METHOD_NOT_IMPLEMENTED', 'The FileHandle with fs method is not implemented')
    file.fd = fd.fd
    file[calls] = callsOn(fd)
    fd.once('close', () => (file as FileStream).destroy())
    if (defaultFlags === 'w') writers.set(fd, [...(writers.get(fd) ?? []), file as never])
  } else if (typeof fd === 'number') {
    file.fd = fd
  } else {
    throw invalidType('options.fd', 'of type number or an instance of FileHandle', fd)
  }
  if (start !== undefined) validateInteger(start, 'start', 0)
  file.start = start
  file.pos = start
  const base: Record<string, unknown> = { autoDestroy: options.autoClose ?? true }
  // Inherited options count too.
  for (const name in options) if (name !== 'autoDestroy') base[name] = Reflect.get(options, name)
  return base
}

/** graceful-fs replaces `open` with a method that reports by emitting `open` or `error`. */
function openByOverride(file: FileStream, done: Done): void {
  const { emit } = file
  file.emit = (name: string, ...args: unknown[]) => {
    if (name === 'open' || name === 'error') {
      file.emit = emit
      done(name === 'error' ? (args[0] as Error) : undefined)
    }
    return name === 'error' || emit.call(file, name, ...args)
  }
  file.open?.()
}

const sharedMethods: ThisType<FileStream> & Record<string, unknown> = {
  /** The stream opens itself. This is here for subclasses to replace. */
  open() {
    warnDeprecated('DEP0135', `${this.constructor.name}.prototype.open() is deprecated`)
  },

  _construct(done: Done) {
    if (this.fd !== null) return done()
    if (this.open !== sharedMethods.open) return openByOverride(this, done)
    this[calls].open(this.path, this.flags, this.mode, (error: Error | null, fd: number) => {
      if (error) return done(error)
      this.fd = fd
      done()
      this.emit('open', fd)
      this.emit('ready')
    })
  },

  _destroy(cause: Error | null, done: Done) {
    const { fd } = this
    if (fd === null) return done(cause)
    const close = (flushError?: Error | null) => {
      this[calls].close(fd, (error?: Error | null) => done(error || flushError || cause))
      this.fd = null
    }
    if (this.flush) this[calls].fsync(fd, close)
    else close()
  },
}

function addMethods(type: { prototype: object }, methods: object): void {
  Object.assign(type.prototype, sharedMethods, methods)
  Object.defineProperty(type.prototype, 'pending', {
    configurable: true,
    get() {
      return this.fd === null
    },
  })
  const stateOf = (file: object) => {
    const state = Object(file)._readableState ?? Object(file)._writableState
    if (!state) throw invalidThis('ReadStream or WriteStream')
    return state
  }
  Object.defineProperty(type.prototype, 'autoClose', {
    configurable: true,
    get() {
      return stateOf(this).autoDestroy
    },
    set(value) {
      stateOf(this).autoDestroy = value
    },
  })
}

export function ReadStream(this: unknown, path: unknown, given?: unknown): Reader {
  const reader: Reader = this instanceof ReadStream ? this : Object.create(ReadStream.prototype)
  const options = toOptions<StreamOptions>(given)
  const base = prepare(reader, path, options, 'r')
  const { start = 0, end = Infinity } = options
  if (end !== Infinity) validateInteger(end, 'end', 0)
  if (start > end) throw outOfRange('start', `<= "end" (here: ${end})`, start)
  reader.end = end
  reader.bytesRead = 0
  Reflect.apply(loadStream().Readable, reader, [{ highWaterMark: defaultChunkSize, ...base }])
  return reader
}

/** A chunk that was not handed on. Reading a small file would else make two large ones for nothing. */
let spare: Buffer | undefined

addMethods(ReadStream, {
  _read(this: Reader, wanted: number) {
    const size = Math.min(wanted, this.end - (this.pos ?? this.bytesRead) + 1)
    if (size <= 0) return void this.push(null)
    const chunk = spare?.length === size ? spare : new FastBuffer(size)
    spare = undefined
    this[calls].read(this.fd, chunk, 0, size, this.pos, (error: Error | null, count: number) => {
      if (error) return Object(this).autoClose ? this.destroy(error) : this.emit('error', error)
      if (this.pos !== undefined) this.pos += count
      this.bytesRead += count
      if (count < size && size <= defaultChunkSize) spare = chunk
      // A short chunk is copied, so that it does not keep the whole allocation alive.
      this.push(count === 0 ? null : count === size ? chunk : new FastBuffer(chunk.subarray(0, count)))
    })
  },

  close(this: NodeStream.Readable, done?: Done) {
    if (done) loadStream().finished(this, done)
    this.destroy()
  },
})

export function WriteStream(this: unknown, path: unknown, given?: unknown): Writer {
  const writer: Writer = this instanceof WriteStream ? this : Object.create(WriteStream.prototype)
  const options = toOptions<StreamOptions>(given)
  const base = prepare(writer, path, options, 'w')
  writer.flush = options.flush ?? false
  writer.bytesWritten = 0
  Reflect.apply(loadStream().Writable, writer, [{ ...base, decodeStrings: true }])
  if (options.encoding) writer.setDefaultEncoding(options.encoding as BufferEncoding)
  return writer
}

function writeChunks(writer: Writer, chunks: Uint8Array[], done: Done): void {
  const written = (error: Error | null, count: number) => {
    if (error) return done(error)
    if (writer.pos !== undefined) writer.pos += count
    writer.bytesWritten += count
    if (count === chunks.reduce((total, { length }) => total + length, 0)) done()
    else writeChunks(writer, [Buffer.concat(chunks).subarray(count)], done)
  }
  const { fd, pos, [calls]: fs } = writer
  if (chunks.length > 1 && fs.writev) {
    fs.writev(fd, chunks, pos, written)
    return
  }
  const chunk = chunks.length > 1 ? Buffer.concat(chunks) : chunks[0]
  fs.write(fd, chunk, 0, chunk.length, pos, written)
}

addMethods(WriteStream, {
  _write(this: Writer, chunk: Uint8Array, _encoding: string, done: Done) {
    writeChunks(this, [chunk], done)
  },

  _writev(this: Writer, writes: { chunk: Uint8Array }[], done: Done) {
    writeChunks(
      this,
      writes.map(({ chunk }) => chunk),
      done,
    )
  },

  destroySoon(this: Writer) {
    this.end()
  },

  close(this: Writer, done?: () => void) {
    if (done && this.closed) return nextTick(done)
    if (done) this.on('close', done)
    this.once('finish', () => this.destroy()).end()
  },
})

/** Called when the stream library loads, so that importing `fs` does not have to load it. */
export function inheritFrom({ Readable, Writable }: Pick<typeof NodeStream, 'Readable' | 'Writable'>): void {
  for (const [type, base] of [
    [ReadStream, Readable],
    [WriteStream, Writable],
  ]) {
    Object.setPrototypeOf(type, base)
    Object.setPrototypeOf(type.prototype, base.prototype)
  }
}
