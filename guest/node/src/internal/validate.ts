import { invalidType, invalidValue, outOfRange } from './errors'

export type Callback = (...args: unknown[]) => unknown

export function validateString(value: unknown, name: string): asserts value is string {
  if (typeof value !== 'string') throw invalidType(name, 'of type string', value)
}

export function validateBoolean(value: unknown, name: string): asserts value is boolean {
  if (typeof value !== 'boolean') throw invalidType(name, 'of type boolean', value)
}

export function validateFunction(value: unknown, name: string): asserts value is Callback {
  if (typeof value !== 'function') throw invalidType(name, 'of type function', value)
}

export function validateObject(value: unknown, name: string): asserts value is object {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) {
    throw invalidType(name, 'of type object', value)
  }
}

export function validateArray(value: unknown, name: string): asserts value is unknown[] {
  if (!Array.isArray(value)) throw invalidType(name, 'an instance of Array', value)
}

export function validateNumber(
  value: unknown,
  name: string,
  min?: number,
  max?: number,
): asserts value is number {
  if (typeof value !== 'number') throw invalidType(name, 'of type number', value)
  if (min !== undefined && !(value >= min && value <= (max ?? Infinity))) {
    throw outOfRange(name, max === undefined ? `>= ${min}` : `>= ${min} && <= ${max}`, value)
  }
}

export function validateInteger(
  value: unknown,
  name: string,
  min = Number.MIN_SAFE_INTEGER,
  max = Number.MAX_SAFE_INTEGER,
): asserts value is number {
  if (typeof value !== 'number') throw invalidType(name, 'of type number', value)
  if (!Number.isInteger(value)) throw outOfRange(name, 'an integer', value)
  if (value < min || value > max) throw outOfRange(name, `>= ${min} && <= ${max}`, value)
}

export function validateOneOf(value: unknown, name: string, allowed: unknown[]): void {
  if (allowed.includes(value)) return
  const listed = allowed.map((choice) => (typeof choice === 'string' ? `'${choice}'` : `${choice}`))
  throw invalidValue(name, value, `must be one of: ${listed.join(', ')}`)
}

export function validateSignal(value: unknown, name: string): asserts value is AbortSignal | undefined {
  if (value !== undefined && (value === null || typeof value !== 'object' || !('aborted' in value))) {
    throw invalidType(name, 'an instance of AbortSignal', value)
  }
}
