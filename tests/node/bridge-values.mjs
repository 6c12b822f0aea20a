// The same module runs beside this script in Node, and across the bridge in Cellar.
import { EventEmitter } from 'node:events'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { inherits, isDeepStrictEqual, promisify } from 'node:util'

const prefix = process.title === 'cellar' ? 'bridge:' : ''
const require = createRequire(resolve('main.js'))

function source() {
  const { EventEmitter } = require('node:events')
  class Shape {
    static count = 0
    constructor(name) {
      this.name = name
      Shape.count++
    }
    get label() {
      return `${this.name}: ${this.area()}`
    }
    area() {
      return 0
    }
    *[Symbol.iterator]() {
      yield* this.name
    }
  }
  class Refusal extends TypeError {
    name = 'Refusal'
    get loud() {
      return this.message.toUpperCase()
    }
  }
  Object.assign(exports, {
    Shape,
    Refusal,
    EventEmitter,
    token: Symbol('token'),
    options: { depth: 1, list: [] },
    echo: (value) => value,
    clone: (value) => structuredClone(value),
    show: (value) => require('node:util').inspect(value, { depth: null }),
    same: (a, b) => a === b,
    call: (callback, ...args) => callback(...args),
    readOptions: () => JSON.stringify(exports.options),
    replace: () => Object.assign(exports, { version: () => 2 }).options.depth++,
    version: () => 1,
    fill: (bytes, list) => list.push(bytes.fill(7).length),
    fillLater: (bytes, done) => void setTimeout(() => done(null, bytes.fill(8).length), 1),
    async fillAsync(bytes) {
      await new Promise(setImmediate)
      bytes.fill(9)
    },
    gather: (callback, found = { list: [] }) => [callback(found), found],
    refuse() {
      throw Object.assign(new Refusal('no', { cause: new RangeError('why') }), { code: 'E_NO', at: [1] })
    },
    double: async (promise) => (await promise) * 2,
    sum: async (items) => (await Array.fromAsync(items)).reduce((a, b) => a + b),
    async *ticks() {
      try {
        for (let n = 0; ; n++) yield n
      } finally {
        console.log('ticks closed')
      }
    },
    readBody: (body) => new Response(body).text(),
    variable: (name) => process.env[name],
    print: (text) => void process.stdout.write(text),
    soon: (callback) => void setTimeout(callback, 20, 'last'),
  })
}
fs.writeFileSync('far.cjs', `(${source})()`)
fs.writeFileSync(
  'waits.mjs',
  'export const n = await new Promise(done => setTimeout(done, 5, 3)); export default 4',
)
fs.writeFileSync('plain.mjs', 'export const twice = n => n * 2; export default class Named {}')
fs.writeFileSync('fails.mjs', 'await 0; throw new SyntaxError("late")')
const far = require(`${prefix}./far.cjs`)
const load = (name) => import(prefix ? prefix + resolve(name) : pathToFileURL(name))

console.log('-- modules')
console.log({ ...(await load('waits.mjs')) }, { ...(await load('plain.mjs')) })
console.log((await load('far.cjs')).default === far, require(`${prefix}./far.cjs`) === far)
await load('fails.mjs').catch((error) => console.log(String(error)))

console.log('-- data')
const loop = { shared: [[]] }
loop.self = loop
loop.shared.push(loop.shared[0])
const data = [
  [undefined, null, -0, Number.NaN, -Infinity, 2n ** 70n, '\ud800é\n😀', true],
  [new Date(5), /a/giu, new Map([[{ a: 1 }, new Set([1])]]), [1, , 3], Object.assign([1], { extra: 2 })],
  [new Float64Array([1.5]), new Uint16Array([1, 2, 3]).subarray(1), new ArrayBuffer(2)],
  JSON.parse('{"__proto__": {"a": 1}, "rows": [{"b": [1, "c"]}]}'),
  loop,
]
for (const value of data) console.log(far.show(value), isDeepStrictEqual(far.clone(value), value))
console.log(
  far.show([Buffer.from('a'), Object.create(null), Symbol.iterator, Symbol('own'), new URL('a:b').href]),
)
const symbol = Symbol('mine')
console.log(
  [symbol, far.token, Symbol.for('x'), far, Number, loop, console.log].map((v) => far.echo(v) === v),
)
console.log(far.same(far.token, far.token), far.same(source, source), far.same(loop, loop))
console.log(await far.readBody(new Blob(['blob'])), await far.readBody(new URLSearchParams({ a: 'b c' })))

console.log('-- changes')
const [bytes, list] = [Buffer.alloc(4), ['a']]
far.fill(bytes.subarray(1, 3), list)
console.log(bytes, list)
console.log(await promisify(far.fillLater)(bytes), bytes)
await far.fillAsync(bytes)
console.log(bytes)
console.log(far.gather((found) => found.list.push(1)))
far.options.list.push('x')
far.options.depth = 2
console.log(far.readOptions(), far.version(), far.replace(), far.version(), far.options)
const state = { n: 1 }
far.state = state
state.n++
console.log(far.state === state, 'state' in far, delete far.state, far.state)

console.log('-- classes')
class Square extends far.Shape {
  #side = 3
  area() {
    return this.#side ** 2 + super.area()
  }
}
const [shape, square] = [new far.Shape('dot'), new Square('sq')]
console.log(shape, square.label, [...square], far.Shape.count, Object.keys(shape), JSON.stringify(shape))
console.log(
  square instanceof Square,
  square instanceof far.Shape,
  shape instanceof Square,
  far.Shape,
  far.echo,
)
function Old() {
  far.EventEmitter.call(this)
}
inherits(Old, far.EventEmitter)
const old = new Old()
old.once('a', function (value) {
  console.log(this === old, value, old instanceof EventEmitter)
})
console.log(old.emit('a', 1), old.emit('a', 2))

console.log('-- errors')
try {
  far.refuse()
} catch (error) {
  console.log(error instanceof far.Refusal, error instanceof TypeError, error.constructor.name, `${error}`)
  console.log({ ...error }, error.loud, `${error.cause}`, far.echo(error) === error)
}

console.log('-- control')
const down = (n) => (n === 0 ? 0 : n + far.call(down, n - 1))
console.log(down(20), await far.double(Promise.resolve(4)))
await far.double(Promise.reject(new URIError('passed'))).catch((error) => console.log(`${error}`))
async function* numbers() {
  yield* [1, 2, 3]
}
console.log(await far.sum(numbers()))
for await (const n of far.ticks()) if (n === 2) break
process.env.BRIDGE_TEST = 'set'
console.log(far.variable('BRIDGE_TEST'), delete process.env.BRIDGE_TEST, far.variable('BRIDGE_TEST'))
far.print('[13,1,null]\n')
far.soon(console.log)
