// The build has web-streams-polyfill make its type errors here, so that they get Node's codes, and
// Node's words where programs match on them.

import { typeError } from '../errors'

const state = 'ERR_INVALID_STATE'

/** The first match counts. */
const translations: [polyfills: RegExp, code: string, nodes?: string][] = [
  [/^Illegal constructor/, 'ERR_ILLEGAL_CONSTRUCTOR'],
  [/can only be used on/, 'ERR_INVALID_THIS'],
  [/not iterable/, 'ERR_ARG_NOT_ITERABLE'],
  [/exclusive reading|already has a reader/, state, 'ReadableStream is locked'],
  [/exclusive writing|already has a writer/, state, 'WritableStream is locked'],
  [/locked ReadableStream/, state, 'The ReadableStream is locked'],
  [/locked WritableStream/, state, 'The WritableStream is locked'],
  [/^The stream is not in a state/, state, 'Controller is already closed'],
  [
    /already been closed|closed or draining|not in the readable state/,
    state,
    'ReadableStream is already closed',
  ],
  [/cannot be written to|not in the writable state/, state, 'WritableStream is closed'],
  [/released reader/, state, 'The reader is not attached to a stream'],
  [/released writer/, state, 'Writer is not bound to a WritableStream'],
  [/released|detached|non-zero|invalidated|terminated|clos|permits|Insufficient/, state],
  [/enumeration|greater than|must be 0|byte source|finite|accepted range/, 'ERR_INVALID_ARG_VALUE'],
]

export function codedTypeError(message: string): Error {
  const [, code = 'ERR_INVALID_ARG_TYPE', words = message] =
    translations.find(([pattern]) => pattern.test(message)) ?? []
  return typeError(code, code === state ? `Invalid state: ${words}` : words)
}
