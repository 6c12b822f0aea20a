// Blocking calls that read, write or copy a whole file.
import * as native from 'cellar:native'
import { Buffer } from '../buffer/buffer'
import { FastBuffer } from '../buffer/bytes'
import { invalidType } from '../errors'
import { validateBoolean } from '../validate'
import { type Options, textEncoding, toModeBits, toOptions, toPath } from './arguments'
import { constants } from './constants'
import { encodeText, fsyncSync, ftruncateSync, openSync, readBytes, viewTypes, writeData } from './contents'
import { closeDescriptor, standardStreams } from './descriptors'
import { attempt, codeOf, fileError, notSupported } from './errors'

function readToEnd(fd: number): Buffer {
  const chunks = []
  for (;;) {
    const chunk = new FastBuffer(65536)
    const count = readBytes(fd, chunk, undefined)
    if (count === 0) return Buffer.concat(chunks)
    chunks.push(chunk.subarray(0, count))
  }
}

/** Uses a descriptor as it is, and opens a path for the length of the call. */
function withDescriptor<T>(file: unknown, flag: unknown, mode: unknown, use: (fd: number) => T): T {
  if (typeof file === 'number' && Number.isInteger(file)) return use(file)
  const fd = openSync(file, flag, mode)
  try {
    return use(fd)
  } finally {
    closeDescriptor(fd)
  }
}

function readError(error: unknown, path: string): unknown {
  // A path with a null byte always fails, so it is checked only now.
  toPath(path)
  return codeOf(error) === 'EISDIR' ? fileError(error, 'read') : fileError(error, 'open', path)
}

const { readFile, readText } = native

export function readFileSync(given: unknown, options?: unknown): string | Buffer {
  const isPlain = options === 'utf8' || options === undefined || options === 'utf-8'
  if (!isPlain || typeof given !== 'string' || standardStreams.has(given))
    return readWithOptions(given, toOptions(options))
  try {
    return options ? readText(given, 'utf8') : new FastBuffer(readFile(given))
  } catch (error) {
    throw readError(error, given)
  }
}

function readWithOptions(file: unknown, options: Options): string | Buffer {
  const encoding = textEncoding(options)
  const path = typeof file === 'number' ? undefined : toPath(file)
  const isSimple = path !== undefined && !standardStreams.has(path) && (options.flag ?? 'r') === 'r'
  if (isSimple && encoding === 'utf8') return readFileSync(path, encoding)
  const bytes = isSimple
    ? (readFileSync(path) as Buffer)
    : withDescriptor(path ?? file, options.flag, undefined, readToEnd)
  return encoding ? native.decode(bytes, encoding) : bytes
}

export function toData(data: unknown, { encoding }: Options): ArrayBufferView | string {
  if (typeof data === 'string') return encodeText(data, encoding)
  if (ArrayBuffer.isView(data)) return data
  throw invalidType('data', `of type string or ${viewTypes}`, data)
}

function store(file: unknown, data: unknown, options: Options, defaultFlag: string): void {
  const { flush = false } = options
  validateBoolean(flush, 'options.flush')
  const contents = toData(data, options)
  withDescriptor(file, options.flag || defaultFlag, options.mode, (fd) => {
    writeData(fd, contents, undefined)
    if (flush) fsyncSync(fd)
  })
}

export function writeFileSync(file: unknown, data: unknown, options?: unknown): void {
  store(file, data, toOptions(options), 'w')
}

export function appendFileSync(file: unknown, data: unknown, options?: unknown): void {
  store(file, data, toOptions(options), 'a')
}

/** Only the async forms of `readFile` and `writeFile` heed a signal. */
export function signalIn(options: unknown): AbortSignal | undefined {
  return typeof options === 'object' ? toOptions(options).signal : undefined
}

export function truncateSync(path: unknown, length?: unknown): void {
  withDescriptor(toPath(path), 'r+', undefined, (fd) => ftruncateSync(fd, length))
}

export function copyFileSync(source: unknown, destination: unknown, mode?: unknown): void {
  const [from, to] = [toPath(source, 'src'), toPath(destination, 'dest')]
  const flags = toModeBits(mode)
  if (flags & constants.COPYFILE_FICLONE_FORCE) throw fileError(notSupported, 'copyfile', from, to)
  if (standardStreams.has(from) || standardStreams.has(to))
    writeFileSync(to, readFileSync(from), { flag: flags & constants.COPYFILE_EXCL ? 'wx' : 'w' })
  else attempt(() => native.copy(from, to, (flags & constants.COPYFILE_EXCL) !== 0), 'copyfile', from, to)
}
