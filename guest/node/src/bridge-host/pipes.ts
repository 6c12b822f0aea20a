// The pipes to the session, read both from the event loop and by blocking.

import { readSync, writeSync } from 'node:fs'
import { Socket } from 'node:net'
import { StringDecoder } from 'node:string_decoder'
import type { FrameReader } from '../internal/bridge/frames'
import type { Frame } from '../internal/bridge/protocol'

const [INPUT, OUTPUT] = process.platform === 'win32' ? [0, 1] : [3, 4]

// Packages may replace it.
const exit = process.exit.bind(process)

export class Pipes {
  readonly #decoder = new StringDecoder()
  readonly #buffer = Buffer.allocUnsafe(1 << 16)
  readonly #socket: Socket & { _handle?: { setBlocking(isBlocking: boolean): void } }
  #isBlocking = false

  /** `onFrames` is called from the event loop. */
  constructor(
    private readonly frames: FrameReader,
    onFrames: () => void,
  ) {
    const callback = (count: number) => {
      this.#add(count)
      onFrames()
      return true
    }
    const options = { fd: INPUT, readable: true, writable: false, onread: { buffer: this.#buffer, callback } }
    this.#socket = new Socket(options).on('close', () => exit()).resume()
  }

  #add(count: number): void {
    this.frames.add(this.#decoder.write(this.#buffer.subarray(0, count)))
  }

  /** The event loop must not run again before `unblock`. */
  read(): Frame {
    while (!this.frames.hasFrame) {
      this.#setBlocking(true)
      try {
        const count = readSync(INPUT, this.#buffer, 0, this.#buffer.length, null)
        if (count === 0) exit()
        this.#add(count)
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EINTR') throw error
      }
    }
    return this.frames.take()
  }

  unblock(): void {
    this.#setBlocking(false)
  }

  #setBlocking(isBlocking: boolean): void {
    if (isBlocking !== this.#isBlocking) this.#socket._handle?.setBlocking(isBlocking)
    this.#isBlocking = isBlocking
  }

  write(text: string): void {
    const bytes = Buffer.from(text)
    try {
      for (let at = 0; at < bytes.length; ) at += writeSync(OUTPUT, bytes, at)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EPIPE') exit()
      throw error
    }
  }

  /** Whether waiting for the session keeps the process running. */
  hold(isHeld: boolean): void {
    if (isHeld) this.#socket.ref()
    else this.#socket.unref()
  }
}
