import { type InspectOptions, inspect } from 'cellar:native'
import { defineHidden, inspectCustom } from '../define'
import { validateObject } from '../validate'
import { describeFailure } from './messages'

export interface Failure {
  message?: unknown
  actual?: unknown
  expected?: unknown
  operator: string
  /** With `full`, the message leaves nothing out. */
  diff?: string
  /** The stack leaves out this function and those it called. */
  stackStartFn?: (...args: never[]) => unknown
}

function abridged(value: unknown): unknown {
  if (typeof value !== 'string') return value
  const lines = value.split('\n', 11)
  if (lines.length > 10) return `${lines.slice(0, 10).join('\n')}\n...`
  return value.length > 512 ? `${value.slice(512)}...` : value
}

export class AssertionError extends Error {
  declare generatedMessage: boolean

  constructor(failure: Failure) {
    validateObject(failure, 'options')
    const { message, actual, expected, operator, stackStartFn, diff = 'simple' } = failure
    super(
      describeFailure(
        actual,
        expected,
        operator,
        message === undefined || message === null ? undefined : String(message),
        diff === 'full',
      ),
    )
    Object.assign(this, {
      generatedMessage: !message,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
      diff,
    })
    // The stack shows the code beside the name.
    defineHidden(this, 'name', 'AssertionError [ERR_ASSERTION]')
    Error.captureStackTrace(this, stackStartFn ?? new.target)
    this.name = 'AssertionError'
  }

  override toString(): string {
    return `${this.name} [ERR_ASSERTION]: ${this.message}`
  }

  /** The message already shows the two values, so they are cut short here. */
  [inspectCustom](_depth: number, options: InspectOptions): string {
    const brief = Object.create(Object.getPrototypeOf(this), Object.getOwnPropertyDescriptors(this))
    defineHidden(brief, 'stack', this.stack)
    for (const name of ['actual', 'expected']) brief[name] = abridged(brief[name])
    return inspect(brief, { ...options, customInspect: false, depth: 0 })
  }
}

/** Throws the caller's message if that is an error. `fallback` stands in for no message. */
export function raise(failure: Failure, fallback?: string): never {
  if (failure.message instanceof Error) throw failure.message
  const error = new AssertionError({ ...failure, message: failure.message ?? fallback })
  error.generatedMessage = !failure.message
  throw error
}
