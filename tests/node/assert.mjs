import assert from 'node:assert'
import strict from 'node:assert/strict'
import { isDeepStrictEqual } from 'node:util'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

function holds(assertion, a, b) {
  try {
    assertion(a, b)
    return true
  } catch {
    return false
  }
}

function cycle() {
  const list = [1]
  list.push(list)
  return list
}

class Point {
  x = 1
}

const key = Symbol('key')
const pairs = [
  [1, '1'],
  [0, -0],
  [NaN, NaN],
  [
    [1, , 3],
    [1, undefined, 3],
  ],
  [
    [1, 2, 3],
    [1, 3],
  ],
  [new Point(), { x: 1 }],
  [{ a: 1, b: 2 }, { a: 1 }],
  [{ [key]: 1 }, { [key]: 2 }],
  [cycle(), cycle()],
  [new Date(1), new Date(2)],
  [/a/g, /a/g],
  [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])],
  [new Map([[1, 'a']]), new Map([['1', 'a']])],
  [new Error('a'), new Error('b')],
  [new Error('a', { cause: 1 }), new Error('a')],
  [Buffer.from('a'), Uint8Array.of(97)],
  [Float64Array.of(0), Float64Array.of(-0)],
  [Object(1), Object(2)],
  [new WeakMap(), new WeakMap()],
  [new URL('a:b'), new URL('a:c')],
  [[], {}],
  [null, undefined],
]
for (const [index, [a, b]] of pairs.entries()) {
  console.log(
    index,
    isDeepStrictEqual(a, b),
    holds(assert.deepEqual, a, b),
    holds(assert.partialDeepStrictEqual, a, b),
  )
}

const long = Array.from({ length: 20 }, (_, index) => index)
for (const [name, ...args] of [
  ['ok'],
  ['ok', 0, 'mine'],
  ['ok', 0, new RangeError('thrown')],
  ['fail'],
  ['equal', 1, 2],
  ['notEqual', 1, '1'],
  ['equal', 1],
  ['strictEqual', 1, 2],
  ['strictEqual', 1, 2, 'mine'],
  ['strictEqual', 'a long sentence', 'a long sentinel'],
  ['strictEqual', 'a\nb\nc', 'a\nx\nc'],
  ['strictEqual', {}, {}],
  ['notStrictEqual', 1, 1],
  ['notDeepStrictEqual', [1], [1]],
  ['deepStrictEqual', { a: 1, b: [1, 2] }, { a: 1, b: [1, 3], c: 0 }],
  ['deepStrictEqual', long, long.with(12, 'x')],
  ['deepEqual', { a: 1 }, { a: 2 }],
  ['match', 'abc', /x/],
  ['doesNotMatch', 'abc', /b/],
  ['match', 1, /x/],
  ['ifError', new Error('bad')],
  ['ifError', 0],
  ['ifError', null],
]) {
  await show(name, () => assert[name](...args))
}

const failing = () => {
  throw Object.assign(new TypeError('wrong'), { code: 'E1' })
}
for (const expected of [
  TypeError,
  RangeError,
  /wrong/,
  /right/,
  { message: /wr/, code: 'E1' },
  { code: 'E2' },
  () => false,
  'wrong',
  1,
]) {
  await show('throws', () => assert.throws(failing, expected))
}
await show('throws', () => assert.throws(() => {}, TypeError, 'mine'))
await show('doesNotThrow', () => assert.doesNotThrow(failing))
await show('doesNotThrow', () => assert.doesNotThrow(failing, RangeError))
await show('rejects', () => assert.rejects(async () => failing(), { name: 'TypeError' }))
await show('rejects', () => assert.rejects(Promise.resolve()))
await show('rejects', () => assert.rejects(() => 1))
await show('doesNotReject', () => assert.doesNotReject(async () => failing()))

try {
  strict.equal(1, '1')
} catch (error) {
  console.log(error instanceof assert.AssertionError, strict === assert.strict, { ...error }, `${error}`)
}
