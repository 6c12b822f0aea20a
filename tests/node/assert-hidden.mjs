// Differences that are not in an object's listed properties.
import assert from 'node:assert'
import { inspect, isDeepStrictEqual } from 'node:util'

const tagged = (tag) => Object.assign(Buffer.alloc(5000), tag)
const symbol = Symbol('tag')
const makers = [
  (n) => tagged({ n }),
  (n) => tagged({ [symbol]: n }),
  (n) => new Blob(['x'.repeat(n)]),
  (n) => new File([], `${n}.txt`, { lastModified: 1 }),
  (n) => new Event(`type ${n}`),
  (n) => AbortSignal.abort(n),
  (n) => new TextDecoder(n === 1 ? 'utf-8' : 'utf-16le'),
]
console.log(makers.map((make) => isDeepStrictEqual(make(1), make(2))))
console.log(makers.slice(0, 2).map((make) => isDeepStrictEqual(make(1), make(1))))
console.log(inspect(tagged({ n: 1, [symbol]: 2 })).slice(-50))

assert.partialDeepStrictEqual(new Error('a', { cause: 1 }), new Error())
assert.throws(() => assert.partialDeepStrictEqual(new Error('a', { cause: 1 }), new Error('a', { cause: 0 })))
