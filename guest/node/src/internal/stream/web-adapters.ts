// Between Node's streams and the web's.

import type { Duplex, DuplexOptions, Readable, ReadableOptions, Writable, WritableOptions } from 'node:stream'
import type { QueuingStrategy, ReadableStream, WritableStream } from 'node:stream/web'
import { invalidType } from '../errors'

import stream = require('../vendor/readable-stream')

type Done = (error?: Error | null) => void

const web = () => require('../../stream/web') as typeof import('node:stream/web')

const isWebReadable = (value: unknown): value is ReadableStream =>
  Object(value)[Symbol.toStringTag] === 'ReadableStream'
const isWebWritable = (value: unknown): value is WritableStream =>
  Object(value)[Symbol.toStringTag] === 'WritableStream'

const settle = (promise: Promise<unknown>, done: Done) => promise.then(() => done(), done)

function readingFrom(source: unknown, name: string) {
  if (!isWebReadable(source)) throw invalidType(name, 'an instance of ReadableStream', source)
  const reader = source.getReader()
  return {
    read(this: Readable) {
      reader.read().then(
        ({ done, value }) => this.push(done ? null : value),
        (error) => this.destroy(error),
      )
    },
    stop: (error: Error | null) => reader.cancel(error),
  }
}

function writingTo(sink: unknown, name: string) {
  if (!isWebWritable(sink)) throw invalidType(name, 'an instance of WritableStream', sink)
  const writer = sink.getWriter()
  return {
    write: (chunk: unknown, _encoding: string, done: Done) => settle(writer.write(chunk), done),
    final: (done: Done) => settle(writer.close(), done),
    stop: (error: Error | null) => (error ? writer.abort(error) : writer.close()),
  }
}

/** A side that has already ended refuses to be stopped, which is no news. */
function destroying(...sides: { stop(error: Error | null): Promise<unknown> }[]) {
  return (error: Error | null, done: Done) => {
    Promise.allSettled(sides.map((side) => side.stop(error))).then(() => done(error))
  }
}

export function readableFromWeb(source: unknown, options?: ReadableOptions): Readable {
  const side = readingFrom(source, 'readableStream')
  return new stream.Readable({ ...options, read: side.read, destroy: destroying(side) })
}

export function writableFromWeb(sink: unknown, options?: WritableOptions): Writable {
  const side = writingTo(sink, 'writableStream')
  return new stream.Writable({ ...options, write: side.write, final: side.final, destroy: destroying(side) })
}

export function duplexFromWeb(
  pair: { readable: unknown; writable: unknown },
  options?: DuplexOptions,
): Duplex {
  const reading = readingFrom(pair?.readable, 'pair.readable')
  const writing = writingTo(pair.writable, 'pair.writable')
  const { write, final } = writing
  return new stream.Duplex({
    allowHalfOpen: false,
    ...options,
    read: reading.read,
    write,
    final,
    destroy: destroying(reading, writing),
  })
}

function strategyOf(objectMode: boolean, highWaterMark: number): QueuingStrategy {
  return objectMode ? { highWaterMark } : { highWaterMark, size: (chunk) => chunk.length }
}

export function readableToWeb(source: Readable, options?: { strategy?: QueuingStrategy }): ReadableStream {
  if (typeof source?.read !== 'function') throw invalidType('streamReadable', 'an stream.Readable', source)
  let cancelled = false
  return new (web().ReadableStream)(
    {
      start(controller) {
        source.pause().on('data', (chunk) => {
          if (cancelled) return
          controller.enqueue(
            chunk instanceof Uint8Array && !source.readableObjectMode ? new Uint8Array(chunk) : chunk,
          )
          if ((controller.desiredSize ?? 0) <= 0) source.pause()
        })
        stream.finished(source, { writable: false }, (error) => {
          if (error) controller.error(error)
          else if (!cancelled) controller.close()
        })
      },
      pull: () => void source.resume(),
      cancel(reason) {
        cancelled = true
        source.destroy(reason)
      },
    },
    options?.strategy ?? strategyOf(source.readableObjectMode, source.readableHighWaterMark),
  )
}

export function writableToWeb(sink: Writable): WritableStream {
  if (typeof sink?.write !== 'function') throw invalidType('streamWritable', 'an stream.Writable', sink)
  const until = (start: (done: Done) => void) =>
    new Promise<void>((resolve, reject) => start((error) => (error ? reject(error) : resolve())))
  return new (web().WritableStream)(
    {
      start(controller) {
        stream.finished(sink, { readable: false }, (error) => error && controller.error(error))
      },
      write: (chunk) => until((done) => sink.write(chunk, done)),
      close: () => until((done) => sink.end(done)),
      abort: (reason) => void sink.destroy(reason),
    },
    strategyOf(sink.writableObjectMode, sink.writableHighWaterMark),
  )
}

export const duplexToWeb = (duplex: Duplex) => ({
  readable: readableToWeb(duplex),
  writable: writableToWeb(duplex),
})
