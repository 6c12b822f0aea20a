// The readable-stream package, with what Node has gained since it was cut.

import type { DuplexOptions } from 'node:stream'
import { AbortError } from './internal/errors'
import { inheritFrom } from './internal/fs/streams'
import { adoptWritable } from './internal/process/stdio'
import { adoptTransform } from './internal/stream/lazy-transform'
import * as adapters from './internal/stream/web-adapters'

import Stream = require('./internal/vendor/readable-stream')

const { Readable, Writable, Duplex } = Stream

function duplexPair(options?: DuplexOptions) {
  /** For each side, the callback of the write that it has been handed and has yet to read. */
  const waiting: ((() => void) | undefined)[] = []
  const sides: InstanceType<typeof Duplex>[] = [0, 1].map(
    (side) =>
      new Duplex({
        ...options,
        read() {
          const done = waiting[side]
          waiting[side] = undefined
          done?.()
        },
        write(chunk, _encoding, done) {
          if (chunk.length === 0) return done()
          waiting[1 - side] = done
          sides[1 - side].push(chunk)
        },
        final(done) {
          sides[1 - side].on('end', done).push(null)
        },
      }),
  )
  return sides
}

Stream.setDefaultHighWaterMark(false, 65536)
inheritFrom(Stream)
adoptTransform(Stream.Transform)
adoptWritable(Writable)

Object.assign(Readable, { fromWeb: adapters.readableFromWeb, toWeb: adapters.readableToWeb })
Object.assign(Writable, { fromWeb: adapters.writableFromWeb, toWeb: adapters.writableToWeb })
Object.assign(Duplex, { fromWeb: adapters.duplexFromWeb, toWeb: adapters.duplexToWeb })

Writable.prototype[Symbol.asyncDispose] ??= function (this: InstanceType<typeof Writable>) {
  if (!this.destroyed) this.destroy(this.writableFinished ? undefined : new AbortError())
  return new Promise((resolve, reject) => {
    Stream.finished(this, (error) => (error && error.name !== 'AbortError' ? reject(error) : resolve()))
  })
}

// The package asks `_isUint8Array` whether a chunk is bytes. Node takes any view.
export = Object.assign(Stream, { duplexPair, _isUint8Array: ArrayBuffer.isView })
