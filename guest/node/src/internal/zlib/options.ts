import { asBytes, fromText, maxLength } from '../buffer/bytes'
import { invalidType, outOfRange } from '../errors'
import type { Settings } from './codec'
import { constants } from './constants'

export interface Kind {
  format: Settings['format']
  compresses: boolean
}

export interface Options extends Settings {
  chunkSize: number
  flush: number
  finishFlush: number
  maxOutputLength: number
  info: boolean
}

const byteTypes = 'an instance of Buffer, TypedArray, DataView, or ArrayBuffer'
const defaultLevel = 6

export function toNumber(value: unknown, name: string, min: number, max: number, fallback: number): number {
  if (value === undefined || Number.isNaN(value)) return fallback
  if (typeof value !== 'number') throw invalidType(name, 'of type number', value)
  if (!Number.isFinite(value)) throw outOfRange(name, 'a finite number', value)
  if (value >= min && value <= max) return value
  throw outOfRange(name, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, value)
}

export function toLevel(value: unknown, name: string): number {
  const level = toNumber(value, name, -1, 9, -1)
  return level < 0 ? defaultLevel : level
}

function toBytes(value: unknown, name: string, expected: string): Uint8Array {
  const bytes = asBytes(value)
  if (bytes) return bytes
  throw invalidType(name, expected, value)
}

export function toInput(value: unknown): Uint8Array {
  return typeof value === 'string'
    ? fromText(value)
    : toBytes(value, 'buffer', `of type string or ${byteTypes}`)
}

export function toOptions({ format, compresses }: Kind, given: unknown): Options {
  const options = (given ?? {}) as Record<string, unknown>
  const read = (name: string, min: number, max: number, fallback: number) =>
    toNumber(options[name], `options.${name}`, min, max, fallback)
  // To decompress, 0 means whatever the header says.
  const hasOwnWindow = !compresses && format !== 'raw' && !options.windowBits
  const windowBits = hasOwnWindow ? 15 : read('windowBits', compresses && format === 'gzip' ? 9 : 8, 15, 15)
  const level = toLevel(options.level, 'options.level')
  read('memLevel', 1, 9, 8)
  read('strategy', 0, constants.Z_FIXED, 0)
  const { dictionary } = options
  return {
    format,
    level: compresses ? level : undefined,
    windowBits: Math.max(windowBits, 9),
    dictionary:
      dictionary === undefined
        ? undefined
        : new Uint8Array(toBytes(dictionary, 'options.dictionary', byteTypes)),
    chunkSize: read('chunkSize', constants.Z_MIN_CHUNK, Infinity, constants.Z_DEFAULT_CHUNK),
    flush: read('flush', 0, constants.Z_BLOCK, constants.Z_NO_FLUSH),
    finishFlush: read('finishFlush', 0, constants.Z_BLOCK, constants.Z_FINISH),
    maxOutputLength: read('maxOutputLength', 1, maxLength, maxLength),
    info: Boolean(options.info),
  }
}
