// Blocking calls on an open file.

import * as native from 'cellar:native'
import { Buffer } from '../buffer/buffer'
import { FastBuffer, fromText, viewBytes } from '../buffer/bytes'
import { invalidType, invalidValue, outOfRange } from '../errors'
import { stderr, stdout } from '../process/stdio'
import { validateInteger, validateObject } from '../validate'
import {
  closeDescriptor,
  inputDescriptor,
  isStandard,
  openDescriptor,
  syncIfAsked,
  withFile,
} from './descriptors'

export const viewTypes = 'an instance of Buffer, TypedArray, or DataView'

interface Span {
  offset?: unknown
  length?: unknown
  position?: unknown
}

export function openSync(path: unknown, flags?: unknown, mode?: unknown): number {
  return openDescriptor(path, flags, mode)
}

export function closeSync(fd: unknown): void {
  closeDescriptor(fd)
}

export function readBytes(fd: unknown, into: Uint8Array, position: number | undefined): number {
  const source = fd === 0 ? inputDescriptor() : fd
  return source === undefined && fd === 0
    ? 0
    : withFile(source, 'read', (handle) => native.read(handle, into, position))
}

export function writeData(fd: unknown, data: ArrayBufferView | string, position: unknown): number {
  if (fd === 1 || fd === 2) {
    ;(fd === 1 ? stdout : stderr).write(data)
    return Buffer.byteLength(data as string)
  }
  const at = Number.isSafeInteger(position) && (position as number) >= 0 ? (position as number) : undefined
  const count = withFile(fd, 'write', (handle) => native.writeTo(handle, data, at))
  syncIfAsked(fd)
  return count
}

function toReadPosition(position: unknown, length: number): number | undefined {
  if (position === undefined || position === null) return undefined
  if (typeof position !== 'number' && typeof position !== 'bigint') {
    throw invalidType('position', 'of type bigint or integer', position)
  }
  if (typeof position === 'number') validateInteger(position, 'position', -1)
  else if (position < -1n || position + BigInt(length) >= 2n ** 63n) {
    throw outOfRange('position', `>= -1 && <= ${2n ** 63n - 1n - BigInt(length)}`, position)
  }
  const at = Math.min(Number(position), Number.MAX_SAFE_INTEGER)
  return at < 0 ? undefined : at
}

/** The part of `buffer` to use, and where in the file. Takes three arguments or one object. */
function locate(
  buffer: ArrayBufferView,
  first: unknown,
  second: unknown,
  third: unknown,
): [Uint8Array, unknown] {
  const span: Span =
    typeof first === 'object' && first !== null ? first : { offset: first, length: second, position: third }
  const offset = span.offset ?? 0
  validateInteger(offset, 'offset', 0)
  if (offset > buffer.byteLength) throw outOfRange('offset', `<= ${buffer.byteLength}`, offset)
  const room = buffer.byteLength - offset
  const length = typeof span.length === 'number' ? Math.trunc(span.length) : room
  if (length < 0) throw outOfRange('length', '>= 0', length)
  if (length > 0 && buffer.byteLength === 0)
    throw invalidValue('buffer', buffer, 'is empty and cannot be written')
  if (length > room) throw outOfRange('length', `<= ${room}`, length)
  return [new Uint8Array(buffer.buffer, buffer.byteOffset + offset, length), span.position]
}

export function readSync(
  fd: unknown,
  buffer: unknown,
  offset?: unknown,
  length?: unknown,
  position?: unknown,
): number {
  if (!ArrayBuffer.isView(buffer)) throw invalidType('buffer', viewTypes, buffer)
  if (length === undefined && offset !== undefined && offset !== null && !Number.isInteger(offset))
    validateObject(offset, 'options')
  const [into, at] = locate(buffer, offset, length, position)
  return into.length === 0 ? 0 : readBytes(fd, into, toReadPosition(at, into.length))
}

/** The async forms of `read` may leave out the buffer, or give it among the options. */
export function readInto(fd: unknown, first?: unknown, ...rest: unknown[]): [number, unknown] {
  if (ArrayBuffer.isView(first) || rest.length > 0) return [readSync(fd, first, ...rest), first]
  const given = (first as { buffer?: unknown } | undefined)?.buffer
  const buffer = given === undefined ? new FastBuffer(16384) : given
  return [readSync(fd, buffer, first), buffer]
}

export function encodeText(text: string, encoding: unknown): Uint8Array | string {
  return !encoding || encoding === 'utf8' || encoding === 'utf-8'
    ? text
    : fromText(text, typeof encoding === 'string' ? encoding : undefined)
}

export function writeSync(
  fd: unknown,
  data: unknown,
  offset?: unknown,
  length?: unknown,
  position?: unknown,
): number {
  // After a string come the position and the encoding.
  if (typeof data === 'string') return writeData(fd, encodeText(data, length), offset)
  if (!ArrayBuffer.isView(data)) throw invalidType('buffer', `of type string or ${viewTypes}`, data)
  return writeData(fd, ...locate(data, offset, length, position))
}

function toViews(buffers: unknown): Uint8Array[] {
  if (!Array.isArray(buffers) || !buffers.every(ArrayBuffer.isView)) {
    throw invalidType('buffers', 'an ArrayBufferView[]', buffers)
  }
  return buffers.map(viewBytes)
}

export function readvSync(fd: unknown, buffers: unknown, position?: unknown): number {
  const start = typeof position === 'number' && position >= 0 ? position : undefined
  let total = 0
  for (const into of toViews(buffers)) {
    const count = readBytes(fd, into, start === undefined ? start : start + total)
    total += count
    if (count < into.length) break
  }
  return total
}

export function writevSync(fd: unknown, buffers: unknown, position?: unknown): number {
  return writeData(fd, Buffer.concat(toViews(buffers)), position)
}

export function ftruncateSync(fd: unknown, length: unknown = 0): void {
  validateInteger(length, 'len')
  withFile(fd, 'ftruncate', (handle) => native.setLength(handle, Math.max(length, 0)))
}

export function fsyncSync(fd: unknown): void {
  if (!isStandard(fd)) withFile(fd, 'fsync', native.sync)
}

export function fdatasyncSync(fd: unknown): void {
  if (!isStandard(fd)) withFile(fd, 'fdatasync', native.sync)
}
