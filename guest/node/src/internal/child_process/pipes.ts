// The streams of a running child. Each is made on first use, so `exec` needs no stream library.

import { closeInput, type Handle, kill, nextTick, type OsError, pause, send } from 'cellar:native'
import type * as NodeStream from 'node:stream'
import { onNextTurn } from '../timers'
import { signalNumber } from './command'

const loadStream = (): typeof NodeStream => require('../../stream')

/** Node's are sockets, which can be told not to keep the process alive. */
const socketMethods = (setReferenced?: (isReferenced: boolean) => void) => ({
  ref() {
    setReferenced?.(true)
    return this
  },
  unref() {
    setReferenced?.(false)
    return this
  },
})

export class Input {
  #stream: NodeStream.Writable | undefined
  #written: ((error?: Error) => void) | undefined
  #isClosed = false

  /** There is no `child` if it could not be started. */
  constructor(private readonly child: Handle | undefined) {}

  get stream(): NodeStream.Writable {
    if (this.#stream) return this.#stream
    const { child } = this
    const stream = new (loadStream().Writable)({
      write: (chunk, _encoding, done) => {
        this.#written = done
        if (child !== undefined) send(child, chunk)
        else nextTick(() => this.sent({ errno: -32, code: 'EPIPE', description: 'broken pipe' }))
      },
      final: (done) => {
        if (child !== undefined) closeInput(child)
        done()
      },
      destroy: (error, done) => {
        if (child !== undefined) closeInput(child)
        done(error)
      },
    })
    this.#stream = Object.assign(stream, socketMethods(), { readable: false })
    return this.#isClosed ? stream.destroy() : stream
  }

  sent(failure: OsError | undefined): void {
    const done = this.#written
    this.#written = undefined
    if (!failure) {
      done?.()
      return
    }
    const { errno, code } = failure
    done?.(Object.assign(new Error(`write ${code}`), { errno, code, syscall: 'write' }))
  }

  close(loss?: Error): void {
    this.#isClosed = true
    this.#stream?.destroy(this.#stream.listenerCount('error') > 0 ? loss : undefined)
  }
}

export class Output {
  /** Takes every chunk as it comes. With one, the stream is only a copy and holds nothing back. */
  sink: ((bytes: Buffer) => void) | undefined
  encoding: BufferEncoding | undefined
  isClosed = false
  isReferenced = true
  #stream: NodeStream.Readable | undefined
  #isPaused = false

  constructor(
    private readonly child: Handle | undefined,
    private readonly number: number,
    private readonly onChange: () => void,
  ) {}

  get stream(): NodeStream.Readable {
    if (this.#stream) return this.#stream
    const stream = new (loadStream().Readable)({ encoding: this.encoding, read: () => this.#pause(false) })
    const methods = socketMethods((isReferenced) => {
      this.isReferenced = isReferenced
      this.onChange()
    })
    // Whoever has read to the end gets time to listen for the child's `close`.
    this.#stream = Object.assign(stream, methods).on('close', () => onNextTurn(() => this.#close()))
    if (this.isClosed) stream.push(null)
    return this.sink ? stream.resume() : stream
  }

  get currentEncoding(): BufferEncoding | undefined {
    return this.#stream?.readableEncoding ?? this.encoding
  }

  #pause(paused: boolean): void {
    if (paused !== this.#isPaused && this.child !== undefined) pause(this.child, this.number, paused)
    this.#isPaused = paused
  }

  #close(): void {
    if (this.isClosed) return
    this.isClosed = true
    this.#pause(false)
    this.onChange()
  }

  data(bytes: Buffer): void {
    // The host's end of the pipe stays open, so the writer is told what the system would tell it.
    if (this.isClosed) return void kill(this.child as Handle, signalNumber('SIGPIPE'))
    this.sink?.(bytes)
    if (this.#stream?.push(bytes) === false) this.#pause(true)
  }

  end(): void {
    if (!this.#stream) {
      this.#close()
      return
    }
    this.#stream.push(null)
    this.#stream.read(0)
  }

  /** Once the child has exited, output that nobody reads must not hold up `close`. */
  drain(): void {
    if (this.#stream?.listenerCount('readable') === 0) this.#stream.resume()
  }

  destroy(loss?: Error): void {
    if (!this.#stream) {
      this.#close()
      return
    }
    // Nobody is reading to the end, so the child's `close` need not wait a turn.
    this.#stream.once('close', () => this.#close())
    this.#stream.destroy(this.#stream.listenerCount('error') > 0 ? loss : undefined)
  }
}
