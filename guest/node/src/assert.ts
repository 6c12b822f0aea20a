import { inspect, kindOf } from 'cellar:native'
import { AssertionError, type Failure, raise } from './internal/assert/error'
import { throwAssertions } from './internal/assert/throws'
import { named } from './internal/define'
import { invalidType, missingArguments } from './internal/errors'
import { warnDeprecated } from './internal/process/warnings'
import { isDeepEqual, type Mode } from './internal/util/deep-equal'

type Test = (actual: unknown, expected: unknown) => boolean

function truthiness(name: string) {
  const assertion = (...args: unknown[]): void => {
    if (args[0]) return
    const fallback =
      args.length === 0
        ? 'No value argument passed to `assert.ok()`'
        : 'The expression evaluated to a falsy value'
    raise(
      { actual: args[0], expected: true, message: args[1], operator: '==', stackStartFn: assertion },
      fallback,
    )
  }
  return named(name, assertion)
}

function comparison(name: string, holds: Test, operator = name) {
  const assertion = (...args: unknown[]): void => {
    if (args.length < 2) throw missingArguments('actual', 'expected')
    const [actual, expected, message] = args
    if (!holds(actual, expected)) raise({ actual, expected, message, operator, stackStartFn: assertion })
  }
  return named(name, assertion)
}

function matching(operator: string, wanted: boolean, complaint: string) {
  const assertion = (actual: unknown, expected: RegExp, message?: unknown): void => {
    if (kindOf(expected) !== 'RegExp') throw invalidType('regexp', 'an instance of RegExp', expected)
    if (typeof actual === 'string' && (expected.exec(actual) !== null) === wanted) return
    const fallback =
      typeof actual === 'string'
        ? `The input ${complaint} the regular expression ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`
        : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`
    raise({ actual, expected, message, operator, stackStartFn: assertion }, fallback)
  }
  return named(operator, assertion)
}

function fail(...args: unknown[]): never {
  if (args.length < 2) raise({ message: args[0], operator: 'fail', stackStartFn: fail }, 'Failed')
  const advice = 'Please use assert.strictEqual() instead or only pass a message.'
  warnDeprecated('DEP0094', `assert.fail() with more than one argument is deprecated. ${advice}`)
  const [actual, expected, message, operator = args.length === 2 ? '!=' : 'fail', stackStartFn = fail] = args
  raise({ actual, expected, message, operator, stackStartFn } as Failure)
}

function ifError(actual: unknown): void {
  if (actual === undefined || actual === null) return
  const { message } = typeof actual === 'object' ? (actual as Partial<Error>) : {}
  const shown = typeof message === 'string' ? message || (actual.constructor?.name ?? '') : inspect(actual)
  raise({
    actual,
    expected: null,
    message: `ifError got unwanted exception: ${shown}`,
    operator: 'ifError',
    stackStartFn: ifError,
  })
}

// biome-ignore lint/suspicious/noDoubleEquals: this is what `assert.equal` means
const looselyEqual: Test = (actual, expected) => actual == expected || Object.is(actual, expected)
const deep =
  (mode: Mode): Test =>
  (actual, expected) =>
    isDeepEqual(actual, expected, mode)
const not =
  (test: Test): Test =>
  (actual, expected) =>
    !test(actual, expected)

const assertions = {
  AssertionError,
  ok: truthiness('ok'),
  fail,
  equal: comparison('equal', looselyEqual, '=='),
  notEqual: comparison('notEqual', not(looselyEqual), '!='),
  deepEqual: comparison('deepEqual', deep('loose')),
  notDeepEqual: comparison('notDeepEqual', not(deep('loose'))),
  deepStrictEqual: comparison('deepStrictEqual', deep('strict')),
  notDeepStrictEqual: comparison('notDeepStrictEqual', not(deep('strict'))),
  strictEqual: comparison('strictEqual', Object.is),
  notStrictEqual: comparison('notStrictEqual', not(Object.is)),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', deep('partial')),
  match: matching('match', true, 'did not match'),
  doesNotMatch: matching('doesNotMatch', false, 'was expected to not match'),
  ...throwAssertions,
  ifError,
}

const strict = Object.assign(truthiness('strict'), assertions, {
  equal: assertions.strictEqual,
  notEqual: assertions.notStrictEqual,
  deepEqual: assertions.deepStrictEqual,
  notDeepEqual: assertions.notDeepStrictEqual,
})

export = Object.assign(truthiness('assert'), assertions, { strict: Object.assign(strict, { strict }) })
