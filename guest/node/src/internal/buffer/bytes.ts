import { encode, kindOf } from 'cellar:native'
import { invalidType, rangeError } from '../errors'
import { requireEncoding } from './encodings'

export const maxLength = Number.MAX_SAFE_INTEGER

/** Makes buffers without the argument checks of `Buffer`, which shares its prototype. */
class Bytes extends Uint8Array {}

export const FastBuffer = Bytes as unknown as {
  prototype: Buffer
  new (
    source: number | ArrayLike<number> | ArrayBufferLike,
    offset?: number,
    length?: number,
  ): Buffer<ArrayBuffer>
}

export function fromText(text: string, encoding?: unknown): Buffer<ArrayBuffer> {
  return new FastBuffer(encode(text, requireEncoding(encoding)))
}

/** A buffer over the same memory. */
export function viewBytes(view: ArrayBufferView): Buffer<ArrayBuffer> {
  return new FastBuffer(view.buffer, view.byteOffset, view.byteLength)
}

export function isAnyArrayBuffer(value: unknown): value is ArrayBufferLike {
  const kind = kindOf(value)
  return kind === 'ArrayBuffer' || kind === 'SharedArrayBuffer'
}

/** `undefined` for anything that does not hold bytes. */
export function asBytes(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return viewBytes(value)
  return isAnyArrayBuffer(value) ? new Uint8Array(value) : undefined
}

export function validateBytes(value: unknown, name: string): asserts value is Uint8Array {
  if (!(value instanceof Uint8Array)) throw invalidType(name, 'an instance of Buffer or Uint8Array', value)
}

export function outOfBounds(name?: string): Error {
  const message = name
    ? `"${name}" is outside of buffer bounds`
    : 'Attempt to access memory outside buffer bounds'
  return rangeError('ERR_BUFFER_OUT_OF_BOUNDS', message)
}
