import { inspect } from 'node:util'

const show = (...values) => {
  for (const value of values) console.log(inspect(value))
}

// Primitives, boxes and builtins.
const primitives = [0, -0, 1e21, 1e-7, Number.NaN, -1 / 0, 5n, true, 's', Symbol('a b'), Symbol()]
show(...primitives, null, undefined, ...primitives.map(Object))
show(Object.assign(Object('ab'), { extra: 1 }), new Date(0), new Date(Number.NaN), /a\/[/]\n/giu)
show(Object.assign(new Date(0), { a: 1 }), Object.assign(/x/, { a: 1 }), Math, JSON)

// Keys and accessors.
show({ b: 1, 2: 1, 1: 1, 'a-b': 1, '': 1, $a: 1, _a: 1, "it's": 1, [Symbol('s')]: 1 })
show(JSON.parse('{"__proto__":1}'))
const refuse = () => {
  throw new Error('must not run')
}
show(
  Object.defineProperties(
    {},
    {
      read: { get: refuse, enumerable: true },
      write: { set: refuse, enumerable: true },
      both: { get: refuse, set: refuse, enumerable: true },
      hidden: { value: 1 },
    },
  ),
)

// Functions, classes and prototypes.
function plain() {}
function* steps() {}
async function* pages() {}
class Base {
  #secret = 1
  open = this.#secret
}
class Derived extends Base {
  static count = 2
}
class Tagged {
  get [Symbol.toStringTag]() {
    return 'Tag'
  }
}
show(
  plain,
  steps,
  pages,
  () => {},
  async () => {},
  plain.bind(null),
  Math.max,
  Map,
)
show(
  Object.assign(() => {}, { a: 1 }),
  Base,
  Derived,
  class {},
  steps(),
  pages(),
)
show(new Derived(), new Tagged(), new (class {})(), Base.prototype, { [Symbol.toStringTag]: 'Own' })
show(Object.create(null), Object.create(Object.create(null)), Object.create({ inherited: 1 }))
for (const value of [{ a: 1 }, [1], plain, new Date(0)]) show(Object.setPrototypeOf(value, null))

// Promises and proxies.
const rejected = Promise.reject('no')
rejected.catch(() => {})
show(Promise.resolve({ a: 1 }), new Promise(() => {}), rejected)
show(new Proxy({ a: 1 }, {}), new Proxy([1], {}))

// Cycles and shared references.
const parent = { children: [] }
const child = { parent }
child.self = child
parent.children.push(child)
const loop = new Map()
loop.set(loop, new Set([loop]))
const shared = { n: 1 }
show(parent, loop, [shared, shared])

// The width at which an object breaks into lines.
for (let width = 54; width < 64; width++) show({ a: 'x'.repeat(width), b: 1 })
