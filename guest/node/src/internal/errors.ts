// Errors in Node's shape. Programs match on their class, code and message.

import { inspect, nextTick } from 'cellar:native'
import { named } from './define'

type CodedError = Error & { code: string }

function toStringWithCode(this: CodedError): string {
  return `${this.name} [${this.code}]: ${this.message}`
}

/** Gives `error` a code that also shows in `toString` and in the first line of its stack. */
export function withCode<E extends Error>(error: E, code: string): E & CodedError {
  const { name, stack } = error
  if (stack?.startsWith(name)) error.stack = `${name} [${code}]${stack.slice(name.length)}`
  Object.defineProperty(error, 'toString', { value: toStringWithCode, writable: true, configurable: true })
  return Object.assign(error, { code })
}

export const plainError = (code: string, message: string) => withCode(new Error(message), code)
export const typeError = (code: string, message: string) => withCode(new TypeError(message), code)
export const rangeError = (code: string, message: string) => withCode(new RangeError(message), code)

/** The words after "Received" in a complaint about a type. */
export function describeType(value: unknown): string {
  if (value === null || value === undefined) return `${value}`
  if (typeof value === 'function') return `function ${value.name}`
  if (typeof value === 'object') {
    const maker = value.constructor
    return maker && 'name' in maker ? `an instance of ${maker.name}` : inspect(value, { depth: -1 })
  }
  if (typeof value !== 'string') return `type ${typeof value} (${inspect(value)})`
  const text = value.length > 28 ? `${value.slice(0, 25)}...` : value
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`
}

const role = (name: string) => (name.includes('.') ? 'property' : 'argument')

/** `expected` continues "must be", as in `of type string` or `an instance of Array`. */
export function invalidType(name: string, expected: string, value: unknown): CodedError {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${role(name)}`
  return typeError(
    'ERR_INVALID_ARG_TYPE',
    `The ${subject} must be ${expected}. Received ${describeType(value)}`,
  )
}

export function invalidValue(name: string, value: unknown, reason = 'is invalid'): CodedError {
  const shown = inspect(value)
  const received = shown.length > 128 ? `${shown.slice(0, 128)}...` : shown
  return typeError('ERR_INVALID_ARG_VALUE', `The ${role(name)} '${name}' ${reason}. Received ${received}`)
}

export function outOfRange(name: string, range: string, value: unknown): CodedError {
  const isLarge = (typeof value === 'bigint' || Number.isInteger(value)) && Math.abs(Number(value)) > 2 ** 32
  const received = inspect(value, { numericSeparator: isLarge })
  return rangeError(
    'ERR_OUT_OF_RANGE',
    `The value of "${name}" is out of range. It must be ${range}. Received ${received}`,
  )
}

export function missingArguments(...names: string[]): CodedError {
  const quoted = names.map((name) => `"${name}"`)
  const list =
    quoted.length > 2 ? `${quoted.slice(0, -1).join(', ')}, and ${quoted.at(-1)}` : quoted.join(' and ')
  return typeError('ERR_MISSING_ARGS', `The ${list} argument${names.length > 1 ? 's' : ''} must be specified`)
}

export function incompatibleOptions(first: string, second: string): CodedError {
  const message = `Option "${first}" cannot be used in combination with option "${second}"`
  return typeError('ERR_INCOMPATIBLE_OPTION_PAIR', message)
}

export const invalidThis = (type: string) =>
  typeError('ERR_INVALID_THIS', `Value of "this" must be of type ${type}`)

export const illegalConstructor = () => typeError('ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor')

export function unknownEncoding(encoding: unknown): CodedError {
  return typeError(
    'ERR_UNKNOWN_ENCODING',
    `Unknown encoding: ${typeof encoding === 'string' ? encoding : inspect(encoding)}`,
  )
}

/** For an option or a use that Node has and Cellar lacks. */
export function unsupported(feature: string): CodedError {
  return plainError('ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', `${feature} is not available in Cellar`)
}

export class AbortError extends Error {
  code = 'ABORT_ERR'
  override name = 'AbortError'

  constructor(signal?: AbortSignal) {
    super('The operation was aborted', signal && { cause: signal.reason })
  }
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new AbortError(signal)
}

/** Makes a listener's failure an uncaught exception, which does not stop the code that called it. */
export function throwLater(error: unknown): void {
  nextTick(() => {
    throw error
  })
}

/** A function that Cellar lacks. `feature` names it in the error. */
export function refusing(name: string, feature: string): () => never {
  return named(name, () => {
    throw unsupported(feature)
  })
}
