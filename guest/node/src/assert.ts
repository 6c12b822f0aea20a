import { inspect, kindOf } from 'cellar:native'
import { AssertionError, type Failure, raise } from './internal/assert/error'
import { throwAssertions } from './internal/assert/throws'
import { defineLazy, named } from './internal/define'
import { invalidType, missingArguments, typeError } from './internal/errors'
import { warnDeprecated } from './internal/process/warnings'
import { isDeepEqual, type Mode } from './internal/util/deep-equal'
import { validateOneOf } from './internal/validate'

interface Options {
  diff?: string
  strict?: boolean
  skipPrototype?: boolean
}

type Test = (actual: unknown, expected: unknown, options?: Options) => boolean

/** Each `Assert`'s own. A method that is called without its instance has none. */
const optionsOf = new WeakMap<object, Options>()

/** Makes an assertion into a method that heeds its instance's options. */
function method(name: string, check: (args: unknown[], options?: Options) => [Failure, string?] | undefined) {
  function assertion(this: object, ...args: unknown[]): void {
    const options = optionsOf.get(this)
    const failed = check(args, options)
    if (failed) raise({ ...failed[0], diff: options?.diff, stackStartFn: assertion }, failed[1])
  }
  return named(name, assertion)
}

function truthiness(name: string) {
  const assertion = method(name, (args) => {
    if (args[0]) return undefined
    const failure = { actual: args[0], expected: true, message: args[1], operator: '==' }
    if (args.length === 0) return [failure, 'No value argument passed to `assert.ok()`']
    const source: string | undefined = require('./internal/assert/source').sourceOfCall(assertion)
    return [failure, `The expression evaluated to a falsy value${source ? `:\n\n  ${source}\n` : ''}`]
  })
  return assertion
}

function comparison(name: string, holds: Test, operator = name) {
  return method(name, (args, options) => {
    if (args.length < 2) throw missingArguments('actual', 'expected')
    const [actual, expected, message] = args
    return holds(actual, expected, options) ? undefined : [{ actual, expected, message, operator }]
  })
}

function matching(operator: string, wanted: boolean, complaint: string) {
  return method(operator, ([actual, expected, message]) => {
    if (kindOf(expected) !== 'RegExp') throw invalidType('regexp', 'an instance of RegExp', expected)
    if (typeof actual === 'string' && ((expected as RegExp).exec(actual) !== null) === wanted)
      return undefined
    const fallback =
      typeof actual === 'string'
        ? `The input ${complaint} the regular expression ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`
        : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`
    return [{ actual, expected, message, operator }, fallback]
  })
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
  (actual, expected, options) =>
    isDeepEqual(actual, expected, mode === 'strict' && options?.skipPrototype ? 'anyPrototype' : mode)
const not =
  (test: Test): Test =>
  (...args) =>
    !test(...args)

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

const strictForms = {
  equal: assertions.strictEqual,
  notEqual: assertions.notStrictEqual,
  deepEqual: assertions.deepStrictEqual,
  notDeepEqual: assertions.notDeepStrictEqual,
}

function Assert(this: object, options: Options = {}): void {
  if (!new.target)
    throw typeError('ERR_CONSTRUCT_CALL_REQUIRED', 'Class constructor Assert cannot be invoked without `new`')
  if (options.diff !== undefined) validateOneOf(options.diff, 'options.diff', ['simple', 'full'])
  optionsOf.set(this, { ...options })
  if (options.strict ?? true) Object.assign(this, strictForms)
}
Object.assign(Assert.prototype, assertions)

const strict = Object.assign(truthiness('strict'), assertions, strictForms, { Assert })
const assert = Object.assign(truthiness('assert'), assertions, {
  Assert,
  strict: Object.assign(strict, { strict }),
})
for (const form of [assert, strict])
  defineLazy(form, 'CallTracker', () => require('./internal/assert/call-tracker').CallTracker)

export = assert
