import { readDirectory } from 'cellar:native'
import { invalidThis, missingArguments, plainError } from '../errors'
import { validateFunction, validateInteger } from '../validate'
import { toOptions, toPath } from './arguments'
import { attempt } from './errors'
import { list } from './folders'
import { callbackForm, later } from './later'
import type { Dirent } from './stats'

/** Lists its folder when it is opened, and so holds nothing in the host that could be lost. */
export class Dir {
  readonly #path: string
  #entries: Iterator<Dirent> | undefined

  constructor(path: string, entries: Dirent[]) {
    if (entries === undefined) throw missingArguments('handle')
    this.#path = path
    this.#entries = entries.values()
  }

  get path(): string {
    if (!(#path in this)) throw invalidThis('Dir')
    return this.#path
  }

  #open(): Iterator<Dirent> {
    if (this.#entries === undefined) throw plainError('ERR_DIR_CLOSED', 'Directory handle was closed')
    return this.#entries
  }

  readSync(): Dirent | null {
    return this.#open().next().value ?? null
  }

  closeSync(): void {
    this.#open()
    this.#entries = undefined
  }

  read(callback?: unknown): unknown {
    if (callback !== undefined) validateFunction(callback, 'callback')
    const read = () => this.readSync()
    return callback === undefined ? later(read) : callbackForm('read', read)(callback)
  }

  close(callback?: unknown): unknown {
    const close = () => this.closeSync()
    return callback === undefined ? later(close) : callbackForm('close', close)(callback)
  }

  async *entries(): AsyncGenerator<Dirent> {
    try {
      for (let entry = this.readSync(); entry !== null; entry = this.readSync()) yield entry
    } finally {
      await this.close()
    }
  }

  [Symbol.asyncIterator](): AsyncGenerator<Dirent> {
    return this.entries()
  }

  [Symbol.dispose](): void {
    this.#entries = undefined
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#entries = undefined
  }
}

export function opendirSync(given: unknown, options?: unknown): Dir {
  const path = toPath(given)
  const listing = { ...toOptions(options), withFileTypes: true }
  const { bufferSize = 32 } = listing as { bufferSize?: unknown }
  validateInteger(bufferSize, 'options.bufferSize', 1, 2 ** 32 - 1)
  try {
    return new Dir(path, list(path, listing, 'pop') as Dirent[])
  } catch (error) {
    // A failure at the top is reported under this call's name.
    attempt(() => readDirectory(path), 'opendir', path)
    throw error
  }
}
