import type { Writable } from 'node:stream'
import type { ReadableByteStreamController } from 'node:stream/web'
import { FastBuffer } from '../buffer/bytes'
import { plainError } from '../errors'
import * as contents from './contents'
import { openDescriptor } from './descriptors'
import { fchmodSync, fchownSync, fstatSync, futimesSync } from './entries'
import { later } from './later'
import { descriptorFor, readFile, writeFile } from './whole-files-later'

import EventEmitter = require('../events/emitter')

const streams = () => require('./streams') as typeof import('./streams')
const record = <T extends object>(fields: T): T => Object.setPrototypeOf(fields, null)

/** The streams that write to a handle, which closing it first ends. */
export const writers = new WeakMap<FileHandle, Writable[]>()

export class FileHandle extends EventEmitter {
  #fd: number
  #hasWebStream = false

  constructor(path: unknown, flags: unknown, mode: unknown) {
    super()
    this.#fd = openDescriptor(path, flags, mode, this)
  }

  get fd(): number {
    return this.#fd
  }

  [descriptorFor](syscall: string): number {
    if (this.#fd === -1) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall })
    return this.#fd
  }

  #run<T>(syscall: string, work: (fd: number) => T): Promise<T> {
    return later(() => work(this[descriptorFor](syscall)))
  }

  read(...args: unknown[]) {
    return this.#run('read', (fd) => {
      const [bytesRead, buffer] = contents.readInto(fd, ...args)
      return record({ bytesRead, buffer })
    })
  }

  readv(buffers: unknown, position?: unknown) {
    return this.#run('readv', (fd) =>
      record({ bytesRead: contents.readvSync(fd, buffers, position), buffers }),
    )
  }

  write(buffer: unknown, ...rest: unknown[]) {
    return this.#run('write', (fd) =>
      record({ bytesWritten: contents.writeSync(fd, buffer, ...rest), buffer }),
    )
  }

  writev(buffers: unknown, position?: unknown) {
    return this.#run('writev', (fd) =>
      record({ bytesWritten: contents.writevSync(fd, buffers, position), buffers }),
    )
  }

  readFile(options?: unknown) {
    return readFile(this, options)
  }

  writeFile(data: unknown, options?: unknown) {
    return writeFile(this, data, options)
  }

  appendFile(data: unknown, options?: unknown) {
    return writeFile(this, data, options)
  }

  stat(options?: { bigint?: boolean }) {
    return this.#run('fstat', (fd) => fstatSync(fd, options))
  }

  truncate(length?: unknown) {
    return this.#run('ftruncate', (fd) => contents.ftruncateSync(fd, length))
  }

  chmod(mode: unknown) {
    return this.#run('fchmod', (fd) => fchmodSync(fd, mode))
  }

  chown(uid: unknown, gid: unknown) {
    return this.#run('fchown', (fd) => fchownSync(fd, uid, gid))
  }

  utimes(accessed: unknown, modified: unknown) {
    return this.#run('futimes', (fd) => futimesSync(fd, accessed, modified))
  }

  sync() {
    return this.#run('fsync', contents.fsyncSync)
  }

  datasync() {
    return this.#run('fdatasync', contents.fdatasyncSync)
  }

  close = (): Promise<void> => {
    const writer = writers.get(this)?.pop()
    if (writer) return new Promise((done) => writer.end(done)).then(this.close)
    const fd = this.#fd
    if (fd === -1) return Promise.resolve()
    this.#fd = -1
    const closed = later(() => contents.closeSync(fd))
    this.emit('close')
    return closed
  }

  createReadStream(options?: object) {
    return streams().ReadStream(undefined, { ...options, fd: this })
  }

  createWriteStream(options?: object) {
    return streams().WriteStream(undefined, { ...options, fd: this })
  }

  readLines(options?: object) {
    return require('../../readline').createInterface({
      input: this.createReadStream(options),
      crlfDelay: Infinity,
    })
  }

  readableWebStream({ autoClose = false } = {}) {
    if (this.#fd === -1 || this.#hasWebStream) {
      throw plainError(
        'ERR_INVALID_STATE',
        `Invalid state: The FileHandle is ${this.#fd === -1 ? 'closed' : 'locked'}`,
      )
    }
    this.#hasWebStream = true
    const { ReadableStream } = require('../../stream/web') as typeof import('node:stream/web')
    let source: ReadableByteStreamController | undefined
    const end = () => {
      source?.close()
      source?.byobRequest?.respond(0)
      source = undefined
    }
    const finish = () => (autoClose ? this.close() : undefined)
    this.once('close', end)
    return new ReadableStream({
      type: 'bytes',
      start: (controller) => {
        source = controller
      },
      pull: async () => {
        const chunk = new FastBuffer(16384)
        const { bytesRead } = await this.read(chunk)
        if (bytesRead > 0) return source?.enqueue(new Uint8Array(chunk.buffer, 0, bytesRead))
        end()
        await finish()
      },
      cancel: () => {
        source = undefined
        return finish()
      },
    })
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close()
  }
}
