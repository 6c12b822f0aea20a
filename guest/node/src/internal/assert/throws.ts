// Assertions about what a function throws or a promise rejects with.

import { inspect, kindOf } from 'cellar:native'
import { describeType, invalidType, invalidValue, typeError } from '../errors'
import { isDeepEqual } from '../util/deep-equal'
import { validateFunction } from '../validate'
import { AssertionError, raise } from './error'
import { describeFailure } from './messages'

type Outcome = { thrown: unknown } | undefined
type Bag = Record<string, unknown>

const isRegExp = (value: unknown): value is RegExp => kindOf(value) === 'RegExp'
const isErrorClass = (value: object) => value === Error || Object.prototype.isPrototypeOf.call(Error, value)
const isThenable = (value: unknown) =>
  typeof Object(value).then === 'function' && typeof Object(value).catch === 'function'

function run(action: unknown): Outcome {
  validateFunction(action, 'fn')
  try {
    action()
    return undefined
  } catch (thrown) {
    return { thrown }
  }
}

async function settle(action: unknown): Promise<Outcome> {
  const promise = typeof action === 'function' ? action() : action
  if (!isThenable(promise)) {
    if (typeof action !== 'function')
      throw invalidType('promiseFn', 'of type function or an instance of Promise', action)
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${describeType(promise)}.`
    throw typeError('ERR_INVALID_RETURN_VALUE', message)
  }
  try {
    await promise
    return undefined
  } catch (thrown) {
    return { thrown }
  }
}

class Comparison {}

function compareProperties(actual: unknown, expected: Bag): string | undefined {
  if (typeof actual !== 'object' || actual === null)
    return describeFailure(actual, expected, 'deepStrictEqual', undefined)
  const keys = Object.keys(expected).concat(expected instanceof Error ? ['name', 'message'] : [])
  if (keys.length === 0) throw invalidValue('error', expected, 'may not be an empty object')
  const [found, wanted] = [new Comparison() as Bag, new Comparison() as Bag]
  for (const key of keys) {
    const [value, pattern] = [Reflect.get(actual, key), expected[key]]
    if (key in actual) found[key] = value
    wanted[key] = typeof value === 'string' && isRegExp(pattern) && pattern.test(value) ? value : pattern
  }
  return isDeepEqual(found, wanted, 'strict')
    ? undefined
    : describeFailure(found, wanted, 'deepStrictEqual', undefined)
}

/** What is wrong with a thrown value, if anything. */
function complaintAbout(actual: unknown, expected: object): string | undefined {
  if (isRegExp(expected)) {
    const text = String(actual)
    if (expected.test(text)) return undefined
    return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(text)}\n`
  }
  if (typeof expected !== 'function') return compareProperties(actual, expected as Bag)
  if (expected.prototype !== undefined && actual instanceof expected) return undefined
  if (isErrorClass(expected)) {
    const start = `The error is expected to be an instance of "${expected.name}". Received `
    if (!(actual instanceof Error)) return `${start}"${inspect(actual, { depth: -1 })}"`
    const name = actual.constructor?.name || actual.name
    const received =
      name === expected.name ? 'an error with identical name but a different prototype.' : `"${name}"`
    return start + received + (actual.message ? `\n\nError message:\n\n${actual.message}` : '')
  }
  const verdict = expected.call({}, actual)
  if (verdict === true) return undefined
  const name = expected.name ? `"${expected.name}" ` : ''
  const caught = actual instanceof Error ? `\n\nCaught error:\n\n${actual}` : ''
  return `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`
}

function expectFailure(
  operator: 'throws' | 'rejects',
  outcome: Outcome,
  expected?: unknown,
  message?: unknown,
): void {
  const validators = 'of type function or an instance of Error, RegExp, or Object'
  if (typeof expected === 'string') {
    if (message !== undefined) throw invalidType('error', validators, expected)
    const text = typeof outcome?.thrown === 'object' ? Object(outcome.thrown).message : outcome?.thrown
    if (text === expected) {
      const what = `The error ${typeof outcome?.thrown === 'object' ? 'message ' : ''}"${text}" is identical to the message.`
      throw typeError('ERR_AMBIGUOUS_ARGUMENT', `The "error/message" argument is ambiguous. ${what}`)
    }
    expectFailure(operator, outcome, undefined, expected)
    return
  }
  if (expected !== undefined && expected !== null && Object(expected) !== expected)
    throw invalidType('error', validators, expected)
  if (outcome === undefined) {
    const { name } = Object(expected)
    const missing = `Missing expected ${operator === 'throws' ? 'exception' : 'rejection'}${name ? ` (${name})` : ''}`
    const stackStartFn = throwAssertions[operator]
    throw new AssertionError({
      expected,
      operator,
      message: missing + (message ? `: ${message}` : '.'),
      stackStartFn,
    })
  }
  const complaint = expected ? complaintAbout(outcome.thrown, expected) : undefined
  if (complaint !== undefined)
    raise(
      { actual: outcome.thrown, expected, operator, message, stackStartFn: throwAssertions[operator] },
      complaint,
    )
}

function expectSuccess(
  operator: 'doesNotThrow' | 'doesNotReject',
  outcome: Outcome,
  first?: unknown,
  second?: unknown,
): void {
  if (outcome === undefined) return
  const [expected, message] = typeof first === 'string' ? [undefined, first] : [first, second]
  const actual = outcome.thrown
  if (expected && typeof expected !== 'function' && !isRegExp(expected)) {
    throw invalidType('expected', 'of type function or an instance of RegExp', expected)
  }
  if (expected && complaintAbout(actual, expected) !== undefined) throw actual
  const unwanted = `Got unwanted ${operator === 'doesNotThrow' ? 'exception' : 'rejection'}${message ? `: ${message}` : '.'}`
  throw new AssertionError({
    actual,
    expected,
    operator,
    message: `${unwanted}\nActual message: "${Object(actual).message}"`,
    stackStartFn: throwAssertions[operator],
  })
}

export const throwAssertions = {
  throws: (action: unknown, ...rest: unknown[]) => expectFailure('throws', run(action), ...rest),
  rejects: async (action: unknown, ...rest: unknown[]) =>
    expectFailure('rejects', await settle(action), ...rest),
  doesNotThrow: (action: unknown, ...rest: unknown[]) => expectSuccess('doesNotThrow', run(action), ...rest),
  doesNotReject: async (action: unknown, ...rest: unknown[]) =>
    expectSuccess('doesNotReject', await settle(action), ...rest),
}
