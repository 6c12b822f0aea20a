import { compareBytes, decode, kindOf, utf8Length } from 'cellar:native'
import { Buffer } from './internal/buffer/buffer'
import { FastBuffer, fromText, isAnyArrayBuffer, maxLength, viewBytes } from './internal/buffer/bytes'
import { findEncoding } from './internal/buffer/encodings'
import { settings } from './internal/buffer/methods'
import { defineLazy } from './internal/define'
import { invalidType, plainError } from './internal/errors'
import { warnDeprecated } from './internal/process/warnings'
import { validateNumber } from './internal/validate'

const maxStringLength = 2 ** 29 - 24

function bytesOf(input: unknown): Uint8Array {
  if ((Object(input).buffer ?? Object(input)).detached)
    throw plainError('ERR_INVALID_STATE', 'Cannot validate on a detached buffer')
  if (isAnyArrayBuffer(input)) return new FastBuffer(input)
  if (kindOf(input) === 'TypedArray') return viewBytes(input as Uint8Array)
  throw invalidType('input', 'an instance of ArrayBuffer, Buffer, or TypedArray', input)
}

function transcode(source: unknown, from: string, to: string): Uint8Array {
  if (!(source instanceof Uint8Array))
    throw invalidType('source', 'an instance of Buffer or Uint8Array', source)
  const [input, output] = [from, to].map(findEncoding)
  if (!input || !output || [input, output].some((name) => name === 'hex' || name.startsWith('base64'))) {
    const code = 'U_ILLEGAL_ARGUMENT_ERROR'
    throw Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno: 1 })
  }
  const text = decode(source, input)
  if (output === 'ascii') return fromText(text.replace(/\P{ASCII}/gu, '?'), output)
  return fromText(output === 'latin1' ? text.replace(/[\u{100}-\u{10ffff}]/gu, '?') : text, output)
}

// Deprecated, but buffer-equal-constant-time and others read its prototype while loading.
function SlowBuffer(size: number): Buffer {
  warnDeprecated('DEP0030', 'SlowBuffer() is deprecated. Please use Buffer.allocUnsafeSlow()')
  return Buffer.allocUnsafeSlow(size)
}
Object.setPrototypeOf(SlowBuffer.prototype, Uint8Array.prototype)

const buffer = {
  Buffer,
  SlowBuffer,
  transcode,
  resolveObjectURL: (url: unknown) => require('./internal/web/object-urls').resolveObjectURL(url),
  isUtf8(input: unknown) {
    const bytes = bytesOf(input)
    return compareBytes(fromText(decode(bytes, 'utf8')), bytes) === 0
  },
  isAscii(input: unknown) {
    const bytes = bytesOf(input)
    return utf8Length(decode(bytes, 'latin1')) === bytes.length
  },
  kMaxLength: maxLength,
  kStringMaxLength: maxStringLength,
  constants: { MAX_LENGTH: maxLength, MAX_STRING_LENGTH: maxStringLength },
  get INSPECT_MAX_BYTES() {
    return settings.inspectMaxBytes
  },
  set INSPECT_MAX_BYTES(count: number) {
    validateNumber(count, 'INSPECT_MAX_BYTES', 0)
    settings.inspectMaxBytes = count
  },
}

for (const name of ['atob', 'btoa']) defineLazy(buffer, name, () => require('./internal/web/base64')[name])
for (const name of ['Blob', 'File']) defineLazy(buffer, name, () => require('./internal/web/blob')[name])

export = buffer
