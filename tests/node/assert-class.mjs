import assert, { Assert, CallTracker } from 'node:assert'
import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { inspect } from 'node:util'

function failure(action) {
  try {
    action()
    return 'holds'
  } catch (error) {
    return error
  }
}

class Point {
  x = 1
}
for (const options of [undefined, { strict: false }, { skipPrototype: true }, { diff: 'full' }]) {
  const own = new Assert(options)
  const long = failure(() => own.notStrictEqual('a\n'.repeat(60), 'a\n'.repeat(60)))
  console.log(
    failure(() => own.equal(1, '1')).code,
    failure(() => own.deepStrictEqual(new Point(), { x: 1 })).code,
    long.diff,
    long.message.length,
  )
}
console.log(failure(() => new Assert({ diff: 'some' })).message, failure(() => Assert()).code)

const shown = inspect(failure(() => assert.deepStrictEqual({ a: { b: 1 } }, 'line\n'.repeat(12))))
console.log(shown.slice(shown.indexOf('generatedMessage')))

writeFileSync(
  'checks.cjs',
  `const assert = require('node:assert')
  module.exports = [() => assert(1 > 2), () => { assert.ok([')'].includes('(')); 1 }, () => assert.strict.ok(0)]`,
)
for (const check of createRequire(`${process.cwd()}/`)('./checks.cjs')) console.log(failure(check).message)

const sparse = []
sparse[1e8] = 1
console.log(failure(() => assert.partialDeepStrictEqual(sparse, [1])))

const tracker = new CallTracker()
const twice = tracker.calls(function add(a, b) {
  return a + b
}, 2)
console.log(twice(1, 2), twice.length, tracker.getCalls(twice), failure(() => tracker.verify()).message)
twice()
console.log(tracker.report())
