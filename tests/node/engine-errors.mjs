function report(action) {
  try {
    console.log('no error', action())
  } catch (error) {
    console.log(`${error.name}: ${error.message}`)
  }
}
const res = { list: [], none: null, count: 1 }
const { absent, none, count } = res
const loop = {}
loop.self = loop
class Secret {
  #value = 1
  static read(object) {
    return object.#value
  }
}

const mistakes = [
  () => res.a.c,
  () => res.none.c,
  () => absent[0],
  () => res.trim(),
  () => res.list.first(),
  () => count(),
  () => new count(),
  () => new Function('unknownName')(),
  () => {
    absent.x = 1
  },
  () => {
    none.x = 1
  },
  () => {
    const { a } = absent
    return a
  },
  () => {
    const [a] = res
    return a
  },
  () => {
    for (const item of count) console.log(item)
  },
  new Function("'use strict'; Object.freeze({ a: 1 }).a = 2"),
  new Function("'use strict'; Object.freeze({}).a = 2"),
  () => Object.freeze([]).push(1),
  () => [...absent],
  () => 'a' in count,
  () => res instanceof count,
  () => Object.keys(none),
  () => [].reduce((a, b) => a + b),
  () => [1].map(absent),
  () => new Array(-1),
  () => 'a'.repeat(-1),
  () => count.toFixed(101),
  () => count.toString(1),
  () => 1n + count,
  () => 1n / 0n,
  () => BigInt(1.5),
  () => BigInt('x'),
  () => `${Symbol()}`,
  () => `${Object.create(null)}`,
  () => new Date('x').toISOString(),
  () => decodeURIComponent('%'),
  () => new RegExp('('.repeat(count)),
  () => 'a'.replaceAll(/a/, ''),
  () => new Map([1]),
  () => Map.call(null),
  () => new WeakMap().set(1, 1),
  () => new Promise(),
  () => Secret(),
  () => Secret.read({}),
  () => JSON.stringify(1n),
  () => JSON.stringify(loop),
]
for (const mistake of mistakes) report(mistake)

const badJson = [
  '',
  '{',
  'nope',
  'undefined',
  '[object Object]',
  '<!DOCTYPE html><html></html>',
  '{a:1}',
  "{'a':1}",
  '{"a":1,}',
  '[1,]',
  '[1 2]',
  '{"a" 1}',
  '{\n  "a": 1\n  "b": 2\n}',
  '{} x',
  '"open',
  '"a\nb"',
  '"\\x"',
  '01',
  '-',
  '1.',
]
for (const text of badJson) report(() => JSON.parse(text))

const [head, frame] = new RangeError('shape').stack.split('\n')
console.log(head, /^ {4}at .*:\d+:\d+\)?$/.test(frame))
const target = { name: 'Custom', message: 'captured' }
Error.captureStackTrace(target)
console.log(target.stack.split('\n')[0], Object.keys(target))

for (const fail of [
  () => Object.freeze([1]).pop(),
  () => delete Object.freeze({ a: 1 }).a,
  () => Object.defineProperty(Object.freeze({}), 'z', {}),
  () => Object.create(1),
  () => new ArrayBuffer(-1),
  () => new Uint8Array(-1),
  () => new Uint8Array(2 ** 40),
  () => new Uint32Array(new ArrayBuffer(7)),
  () => new Uint32Array(new ArrayBuffer(8), 1),
  () => new Uint32Array(new ArrayBuffer(8), 4, 5),
  () => new Uint8Array(2).set([1, 2, 3]),
  () => String.fromCodePoint(-1),
  () => new Proxy(1, 1),
  () => new Map().forEach(),
]) {
  try {
    console.log('no error', fail())
  } catch (error) {
    console.log(error.name, error.message)
  }
}

try {
  Function('early; let early')()
} catch (error) {
  console.log(error.message)
}
