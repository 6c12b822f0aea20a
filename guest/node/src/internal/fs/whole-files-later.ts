// The promise forms of `readFile`, `writeFile` and `appendFile`, which also take file handles and
// iterables.

import { throwIfAborted } from '../errors'
import { toOptions } from './arguments'
import { closeSync, fsyncSync, openSync, writeSync } from './contents'
import { later, laterUnlessAborted } from './later'
import { readFileSync, signalIn, toData, writeFileSync } from './whole-files'

/** The method by which a file handle gives its descriptor. */
export const descriptorFor = Symbol('descriptorFor')

const unwrap = (file: unknown, syscall: string): unknown => Object(file)[descriptorFor]?.(syscall) ?? file

export async function readFile(file: unknown, options?: unknown): Promise<string | Buffer> {
  return await laterUnlessAborted(signalIn(options), () => readFileSync(unwrap(file, 'readFile'), options))
}

function isChunked(data: unknown): data is AsyncIterable<unknown> {
  if (typeof data !== 'object' || data === null || ArrayBuffer.isView(data)) return false
  return Symbol.iterator in data || Symbol.asyncIterator in data
}

async function store(target: unknown, data: unknown, given: unknown, defaultFlag: string): Promise<void> {
  const file = unwrap(target, 'writeFile')
  const options = { ...toOptions(given) }
  options.flag ||= defaultFlag
  throwIfAborted(options.signal)
  if (!isChunked(data)) return laterUnlessAborted(options.signal, () => writeFileSync(file, data, options))
  const fd = typeof file === 'number' ? file : await later(() => openSync(file, options.flag, options.mode))
  try {
    for await (const chunk of data) {
      throwIfAborted(options.signal)
      writeSync(fd, toData(chunk, options))
    }
    throwIfAborted(options.signal)
    if (options.flush) fsyncSync(fd)
  } finally {
    if (fd !== file) closeSync(fd)
  }
}

export function writeFile(file: unknown, data: unknown, options?: unknown): Promise<void> {
  return store(file, data, options, 'w')
}

export function appendFile(file: unknown, data: unknown, options?: unknown): Promise<void> {
  return store(file, data, options, 'a')
}
