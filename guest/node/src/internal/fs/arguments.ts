// Reading and checking the arguments that the file functions share.

import { compareBytes, decode, type Encoding } from 'cellar:native'
import { fromText } from '../buffer/bytes'
import { findEncoding, requireEncoding } from '../buffer/encodings'
import { invalidType, invalidValue, unsupported } from '../errors'
import { validateInteger, validateSignal } from '../validate'
import { constants } from './constants'

export interface Options {
  encoding?: string | null
  flag?: string | number
  mode?: string | number
  flush?: boolean
  signal?: AbortSignal
  recursive?: boolean
  withFileTypes?: boolean
}

/** The host takes names as text, and a lossy one would lead to another file. */
function decodeName(bytes: Uint8Array): string {
  const name = decode(bytes, 'utf8')
  if (compareBytes(fromText(name), bytes) !== 0) throw unsupported('A file name that is not UTF-8')
  return name
}

export function toPath(given: unknown, name = 'path'): string {
  let path = given
  if (typeof path !== 'string') {
    const { fileURLToPath, isUrl } = require('../url/file') as typeof import('../url/file')
    if (path instanceof Uint8Array) path = decodeName(path)
    else if (isUrl(path)) path = fileURLToPath(path)
  }
  if (typeof path !== 'string')
    throw invalidType(name, 'of type string or an instance of Buffer or URL', given)
  if (path.includes('\0'))
    throw invalidValue(name, given, 'must be a string, Uint8Array, or URL without null bytes')
  return path
}

const noOptions = Object.freeze({})

/** A string stands for `{ encoding }`. */
export function toOptions<T extends Options = Options>(given: unknown): Partial<T> {
  if (given === undefined || given === null || typeof given === 'function') return noOptions
  if (typeof given !== 'string' && typeof given !== 'object') {
    throw invalidType('options', 'one of type string or object', given)
  }
  const options = (typeof given === 'string' ? { encoding: given } : given) as T
  const { encoding, signal } = options
  if (encoding && encoding !== 'buffer' && findEncoding(encoding) === undefined) {
    throw invalidValue('encoding', encoding, 'is invalid encoding')
  }
  if (signal !== undefined) validateSignal(signal, 'options.signal')
  return options
}

/** The encoding in which to return a file's contents, or none for bytes. */
export const textEncoding = ({ encoding }: Options): Encoding | undefined =>
  encoding ? requireEncoding(encoding) : undefined

/** A file name in the form that the `encoding` option asks for. */
export function encodeName(name: string, { encoding }: Options): string | Buffer {
  if (!encoding || encoding === 'utf8') return name
  return encoding === 'buffer' ? fromText(name) : decode(fromText(name), requireEncoding(encoding))
}

export function toMode(given: unknown, fallback?: number): number {
  let mode = given ?? fallback
  if (typeof mode === 'string') {
    if (!/^[0-7]+$/.test(mode))
      throw invalidValue('mode', mode, 'must be a 32-bit unsigned integer or an octal string')
    mode = Number.parseInt(mode, 8)
  }
  validateInteger(mode, 'mode', 0, 2 ** 32 - 1)
  return mode
}

/** Takes seconds or a date, and gives milliseconds. */
export function toTime(given: unknown): number {
  if (given instanceof Date) return given.getTime()
  if (typeof given === 'string' && !Number.isNaN(Number(given))) return Number(given) * 1000
  if (typeof given === 'number' && Number.isFinite(given)) return given < 0 ? Date.now() : given * 1000
  throw invalidType('time', 'an instance of Date or an Time in seconds', given)
}

const [read, write, append, create, exclusive, truncate] = [1, 2, 4, 8, 16, 32]

const flagsByName = new Map<unknown, number>()
for (const [names, flags] of [
  ['r rs sr', read],
  ['w', write | create | truncate],
  ['wx xw', write | create | truncate | exclusive],
  ['a as sa', write | create | append],
  ['ax xa', write | create | append | exclusive],
] as const) {
  for (const name of names.split(' ')) flagsByName.set(name, flags).set(`${name}+`, flags | read | write)
}

/** Takes Node's flags, and gives those of the native `open`. */
export function toOpenFlags(given: unknown): number {
  if (typeof given !== 'number') {
    const flags = flagsByName.get(given ?? 'r')
    if (flags === undefined) throw invalidValue('flags', given)
    return flags
  }
  validateInteger(given, 'flags', -(2 ** 31), 2 ** 31 - 1)
  return (
    (given & constants.O_RDWR ? read | write : given & constants.O_WRONLY ? write : read) |
    (given & constants.O_APPEND ? append : 0) |
    (given & constants.O_CREAT ? create : 0) |
    (given & constants.O_EXCL ? exclusive : 0) |
    (given & constants.O_TRUNC ? truncate : 0)
  )
}

/** Whether each write must be on the disk before it returns. `O_SYNC` includes `O_DSYNC`. */
export const asksForSync = (flags: unknown) =>
  typeof flags === 'number'
    ? (flags & constants.O_DSYNC) !== 0
    : typeof flags === 'string' && flags.includes('s')

/** The three flag bits that `access` and `copyFile` take. */
export function toModeBits(given: unknown): number {
  const mode = given ?? 0
  if (typeof mode !== 'number') {
    throw Object.assign(new TypeError('mode must be int32 or null/undefined'), {
      code: 'ERR_INVALID_ARG_TYPE',
    })
  }
  if (!(mode > -1 && mode < 8)) {
    throw Object.assign(new RangeError('mode is out of range: >= 0 && <= 7'), { code: 'ERR_OUT_OF_RANGE' })
  }
  return Math.trunc(mode)
}
