import { defineHidden } from '../define'
import { validateObject } from '../validate'
import { describeFailure } from './messages'

export interface Failure {
  message?: unknown
  actual?: unknown
  expected?: unknown
  operator: string
  /** The stack leaves out this function and those it called. */
  stackStartFn?: (...args: never[]) => unknown
}

export class AssertionError extends Error {
  declare generatedMessage: boolean

  constructor(failure: Failure) {
    validateObject(failure, 'options')
    const { message, actual, expected, operator, stackStartFn } = failure
    super(
      describeFailure(
        actual,
        expected,
        operator,
        message === undefined || message === null ? undefined : String(message),
      ),
    )
    Object.assign(this, {
      generatedMessage: !message,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
      diff: 'simple',
    })
    // The stack shows the code beside the name.
    defineHidden(this, 'name', 'AssertionError [ERR_ASSERTION]')
    Error.captureStackTrace(this, stackStartFn ?? new.target)
    this.name = 'AssertionError'
  }

  override toString(): string {
    return `${this.name} [ERR_ASSERTION]: ${this.message}`
  }
}

/** Throws the caller's message if that is an error. `fallback` stands in for no message. */
export function raise(failure: Failure, fallback?: string): never {
  if (failure.message instanceof Error) throw failure.message
  const error = new AssertionError({ ...failure, message: failure.message ?? fallback })
  error.generatedMessage = !failure.message
  throw error
}
