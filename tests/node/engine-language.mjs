import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'

function show(source) {
  try {
    console.log(source, '=>', new Function(source)())
  } catch (error) {
    console.log(source, 'throws', error.name)
  }
}
const programs = String.raw`
const o = { m() { return () => () => this } }; return o.m()()() === o
return (function (a, b = 1) { var a = a || 2; return a + b })(5)
const { a: { x }, ['b']: [y], ...rest } = { a: { x: 1 }, b: [2], c: 3 }; return [x, y, rest]
let a = 1⏎  , b = 2; return a + b
let a; let a
let a; var a
function using() { return 1 }; return { using }.using()
return String(class A { m() { return 1 } })
return String(new Function('a', 'b', 'return () => a'))
return String(new Function('return () => 1')())
return Uint8Array.from(Int16Array.of(257, -1)).join() + new Uint8ClampedArray(Float32Array.of(0.5, 1.5))
return [-2147483648 % -1, 0 / -5, 10 ** -5, 10 ** 308, 2 ** -1074, Math.exp(1), Math.hypot(0.1, 0.2, 0.3)]
return [125..toExponential(1), 2.5.toExponential(0), 1.234e-120.toPrecision(3), 99.95.toPrecision(3), 0..toExponential(2)]
return [parseInt('123456789012345678901234567890'), Number('0x+1')]
const r = []; for (const z of [1, 2]) { a: for (let i = 0; i < 2; i++) for (const k of [5, 6]) break a; r.push(z) }; return r
const r = []; for (const z of [1, 2]) { try { for (const k in { a: 1 }) throw 1 } catch {}; r.push(z) }; return r
const r = []; for (const z of [1, 2]) { try { const [a] = (function* () { throw 1 })() } catch {}; r.push(z) }; return r
const r = []; a: b: for (const x of [5, 6]) for (const y of [7, 8]) { r.push(x + y); continue a }; return r
let n = 0; function* g() { try { yield 1 } finally { n++ } }; function* h() { for (const x of g()) yield x }; const it = h(); it.next(); return [it.return(4), n]
const fail = () => { throw 1 }; try { return 'kept' } finally { try { Math.max(2, fail()) } catch {} }
const fail = () => { throw 1 }; return Array.of(1, new Promise(() => fail()).catch(() => {}) && 2)
var b = 2, c = 3; c = (b ??= 1); return [b, c]
class A { m() {} }; class B extends A { y = super.m }; return typeof new B().y
return new Function(Array.from({ length: 40 }, (_, i) => 'let v' + i + ' = ' + i).join(';') + ';return () => v3 + v39')()()
return BigInt('1_0')
const o = { toString() { return '' + this } }; return '' + o
const a = [1]; a.push([2, a]); return String(a) + a.toLocaleString('en-US')
return Array.apply(null, { length: 2 ** 30 })
return new Array(2 ** 32 - 1).join('ab')
/(\d+)(x)?/.test('a12b'); return [RegExp.$1, RegExp.$2, RegExp.lastMatch, RegExp.leftContext, RegExp["$'"]]
class E extends Error { constructor() { super('m'); Error.captureStackTrace(this, E); this.name = 'E' } }; return new E().stack.split('\n')[0]
return [new RegExp('[/]\\/\n/').source, new Date(0).toString()]
return ['2024-03-10T02:30', '2024-03-10T03:30', '2024-11-03T01:30', '2024-11-03T02:30'].map((time) => new Date(time).toJSON())
`
for (const program of programs.trim().split('\n')) show(program.replace('⏎', '\n'))

const require = createRequire(resolve('main.js'))
writeFileSync(
  'call.cjs',
  'const async = (a, f) => f(a)\nmodule.exports = async(1, function (n) { return n + 1 }) + 1',
)
writeFileSync('using.cjs', '{ using a = { [Symbol.dispose]() { exports.done = true } } }')
writeFileSync('ends.mjs', 'const a = 1\nexport { a }\n')
writeFileSync('linked.mjs', 'export const b = 2')
console.log(
  0,
  require('./linked.mjs').b,
  require('./call.cjs'),
  require('./using.cjs'),
  (await import(resolve('ends.mjs'))).a,
)

writeFileSync('live.mjs', 'export default 1; export let n = 0; export const up = () => n++')
writeFileSync('named.mjs', 'export const n = 0')
writeFileSync(
  'parent.cjs',
  "require('./call.cjs'); require('./leaf.cjs'); exports.last = module.children.at(-1).exports",
)
writeFileSync('leaf.cjs', 'module.exports = 7')
const live = require('./live.mjs')
live.up()
console.log(
  live.__esModule,
  live.n,
  live === require('./live.mjs'),
  require('./named.mjs').__esModule,
  require('./parent.cjs'),
)

class Ticket {
  static issued = 0
  static #hidden = 10
  id = ++Ticket.issued
  secret = Ticket.#hidden++
}
console.log('a field writes to its class', new Ticket(), new Ticket())
for (const time of ['2024-03-10T03:30', '2024-11-03T03:00']) {
  console.log('just after the clocks change', String(new Date(time)), new Date(time).toTimeString())
}
console.log(
  'powers of one',
  [Number.NaN, undefined, Infinity, 0.5].map((power) => [1 ** power, (-1) ** power]),
)

const makeBox = (first) =>
  class extends (first
    ? class {
        #other = 0
        other = this.#other
      }
    : Object) {
    #value = first
    static read = (box) =>
      new (class {
        #own = 1
        sum = this.#own + box.#value
      })().sum
  }
const [Plain, Deeper] = [makeBox(0), makeBox(5)]
console.log(
  'one private name in two places',
  [Plain, Deeper, Plain].map((Box) => Box.read(new Box())),
)

for (const body of ['a() } b()', '}', '{}']) {
  try {
    console.log(typeof Function(body))
  } catch (error) {
    console.log(error.name)
  }
}
