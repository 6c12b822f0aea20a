// The engine's fast paths must give way once a program can tell them from the specification's steps.

import { withProperty } from '../common/with-property.mjs'

function attempt(action) {
  try {
    return action()
  } catch (error) {
    return error.name
  }
}

function show(label, action) {
  console.log(label, JSON.stringify(attempt(action)))
}

let seed = 1
function below(limit) {
  seed = (seed * 48271) % 2147483647
  return seed % limit
}
const pick = (choices) => choices[below(choices.length)]

/** Prints a hash of each round's answers. A round that differs can be printed whole from here. */
function showRounds(label, rounds, play) {
  const hashOf = (text) => [...text].reduce((hash, c) => (Math.imul(hash, 31) + c.charCodeAt(0)) | 0, 0)
  for (let round = 0; round < rounds; round++) console.log(label, round, hashOf(JSON.stringify(play())))
}

// Each site is compiled afresh, warmed on two objects of one shape, and run again after a change.
const sites = [
  'return o.x',
  'return o[key]',
  'return key in o',
  'o.x = 5; return Object.entries(o)',
  '"use strict"; o.x = 5; return Object.entries(o)',
  '"use strict"; o[key] = 5; return Object.entries(o)',
  '"use strict"; return o.x++',
  'return { ...o }',
]
const changes = {
  'new value': (o) => Object.assign(o, { x: 2 }),
  deleted: (o) => delete o.x,
  'neighbour deleted': (o) => delete o.first,
  getter: (o) => Object.defineProperty(o, 'x', { get: () => 3, configurable: true }),
  setter: (o) =>
    Object.defineProperty(o, 'x', {
      set(value) {
        this.seen = value
      },
    }),
  'read-only': (o) => Object.defineProperty(o, 'x', { value: 4, writable: false }),
  hidden: (o) => Object.defineProperty(o, 'x', { value: 4, writable: true, enumerable: false }),
  frozen: Object.freeze,
  closed: Object.preventExtensions,
  'no prototype': (o) => Object.setPrototypeOf(o, null),
  'other prototype': (o) => Object.setPrototypeOf(o, { other: 0, x: 6 }),
  'proxy prototype': (o) =>
    Object.setPrototypeOf(o, new Proxy({}, { get: () => 7, has: () => true, set: () => false })),
}
const layouts = {
  small: (o) => o,
  large: (o) => {
    for (let i = 0; i < 140; i++) Object.defineProperty(o, `k${i}`, { value: i })
    return o
  },
}
const LEVELS = [0, 1, 2]

function afterChange(source, layout, holder, changed, change) {
  const site = new Function('o', 'key', source)
  const link = (prototype, level) =>
    layout(Object.assign(Object.create(prototype), { first: 0 }, level === holder && { x: 1 }))
  const grandparent = link(Object.prototype, 2)
  const parent = link(grandparent, 1)
  const chain = [link(parent, 0), parent, grandparent]
  site(link(parent, 0), 'x')
  site(holder === changed ? chain[0] : link(parent, 0), 'x')
  change(chain[changed])
  return attempt(() => site(chain[0], 'x'))
}

for (const [name, change] of Object.entries(changes)) {
  for (const [size, layout] of Object.entries(layouts)) {
    for (const source of size === 'small' ? sites : [sites[0], sites[4]]) {
      show(`${name}, ${size}: ${source}`, () =>
        [...LEVELS, 'nobody'].map((holder) =>
          LEVELS.map((changed) => afterChange(source, layout, holder, changed, change)),
        ),
      )
    }
  }
}

show('one site, many kinds of object', () => {
  const read = (o) => [o.length, o.Infinity, o[0]]
  const typed = new Uint8Array(2)
  const heir = Object.create(Object.assign(Object.create(typed), { length2: 1 }))
  return [[1], 'ab', Object('abc'), typed, Object.create([7, 8]), heir, read, new Proxy([9], {}), 5].map(
    (o) => attempt(() => read(o)),
  )
})
show('length is never a plain slot', () =>
  [{ length: 3 }, [1, 2, 3], [1, 2, 3], Object.create([1, 2, 3])].map((o) => {
    o.length = 1
    return Object.entries(o)
  }),
)
show('a literal ignores inherited setters', () => {
  const make = () => ({ fresh: 1 })
  make()
  return withProperty(Object.prototype, 'fresh', { set() {} }, () => [make(), Object.assign({}, make())])
})
show('a global changes', () => {
  const read = new Function('return changing')
  const as = (descriptor) => withProperty(globalThis, 'changing', descriptor, () => [read(), read()])
  return [as({ value: 1 }), as({ get: () => 2 }), attempt(read), as({ value: undefined })]
})

// Arrays of every kind of storage, under every operation that has a direct path.
const arrays = {
  integers: () => [3, 1, 2],
  doubles: () => [3.5, 1, 2],
  mixed: () => ['c', 1, null],
  holes: () => [3, , 2],
  'trailing holes': () => Object.assign([3, 1], { length: 4 }),
  frozen: () => Object.freeze([3, 1, 2]),
  sealed: () => Object.seal([3, 1, 2]),
  closed: () => Object.preventExtensions([3, 1, 2]),
  'closed and empty': () => Object.preventExtensions([]),
  'fixed length': () => Object.defineProperty([3, 1, 2], 'length', { writable: false }),
  'fixed element': () => Object.defineProperty([3, 1, 2], 1, { configurable: false }),
  accessor: () => Object.defineProperty([3, 1, 2], 1, { get: () => 8, set() {} }),
  subclass: () => class extends Array {}.of(3, 1, 2),
  proxied: () => new Proxy([3, 1, 2], {}),
}
const operations = [
  (a) => a.push(7),
  (a) => a.pop(),
  (a) => a.shift(),
  (a) => a.unshift(0.5, 'x'),
  (a) => a.splice(0, 2, 9),
  (a) => a.splice(1, 0, 'y', 'z'),
  (a) => a.sort().length,
  (a) => a.reverse().length,
  (a) => Object.assign(a, { 1: 6, 3: 6 }).length,
  (a) => Object.assign(a, { length: 1 }).length,
  (a) => [...a],
  (a) => a.concat(a).includes(undefined),
]
const outcome = (operation, a) => `${attempt(() => operation(a))} -> ${a.length} ${Object.keys(a)} ${a}`

for (const [name, make] of Object.entries(arrays)) {
  show(name, () => operations.map((operation) => outcome(operation, make())))
}
for (const prototype of [Array.prototype, Object.prototype]) {
  for (const index of [1, 3]) {
    for (const descriptor of [{ value: 'p', writable: true }, { value: 'p' }, { get: () => 'g', set() {} }]) {
      for (const make of [arrays.integers, arrays.holes]) {
        show(`inherited element ${index}`, () =>
          operations.map((operation) => {
            const a = make()
            const result = withProperty(prototype, index, descriptor, () => attempt(() => operation(a)))
            return outcome(() => result, a)
          }),
        )
        Array.prototype.length = 0
      }
    }
  }
}

const disturbances = {
  emptied: (a) => a.splice(0),
  shifted: (a) => a.shift(),
  unshifted: (a) => a.unshift('u'),
  pushed: (a) => a.push(0.5),
  holed: (a) => delete a[2],
  lengthened: (a) => Object.assign(a, { length: 7 }),
  frozen: Object.freeze,
  'given a getter': (a) => Object.defineProperty(a, 2, { get: () => 9 }),
}
const walks = [
  (a, visit) => {
    const seen = []
    for (const x of a) seen.push(visit(x))
    return seen
  },
  (a, visit) => Array.from(a, visit),
  (a, visit) => a.map(visit),
  (a, visit) => a.sort((x, y) => visit(x) - y).length,
  (a, visit) => a.splice({ valueOf: () => visit(1) }, 2, 'n'),
  (a, visit) => a.fill(0, { valueOf: () => visit(1) }).length,
  (a, visit) => {
    const species = function () {
      return visit([])
    }
    return Object.assign(a, { constructor: { [Symbol.species]: species } }).splice(1, 1)
  },
]
for (const [name, disturb] of Object.entries(disturbances)) {
  show(`${name} on the way`, () =>
    walks.map((walk) => {
      const a = [4, 2, 5, 1]
      let visits = 0
      const visit = (x) => {
        if (visits++ === 0) disturb(a)
        return x
      }
      return outcome(() => walk(a, visit), a)
    }),
  )
}

show('a comparator that throws leaves the array alone', () => {
  const a = Array.from({ length: 200 }, (_, i) => 200 - i)
  return [attempt(() => a.sort((x, y) => (x === 9 ? null.x : x - y))), a[0], a.length]
})
show(
  'a comparator that is no order loses nothing',
  () => new Set(Array.from({ length: 500 }, (_, i) => i).sort(() => (Math.random() < 0.5 ? -1 : 1))).size,
)

const arrayIterator = Object.getPrototypeOf([].values())
const iterations = [
  (a) => [...a],
  ([x, ...rest]) => [x, rest],
  (a) => Math.max(...a),
  (a) => Array.from(a),
  (a) => new Set(a).has(1),
  (a) => Uint8Array.from(a).join(),
  (a) => walks[0](a, String),
  ([x]) => x,
]
const iterateAll = () => iterations.map((iterate) => attempt(() => iterate([1, 2, 3])))
show('plain iteration', iterateAll)
show('replaced next', () => {
  const { next } = arrayIterator
  function skipping() {
    next.call(this)
    return next.call(this)
  }
  return withProperty(arrayIterator, 'next', { value: skipping }, iterateAll)
})
show('borrowed next', () =>
  withProperty(arrayIterator, 'next', { value: new Set().values().next }, iterateAll),
)
show('replaced iterator', () =>
  withProperty(Array.prototype, Symbol.iterator, { value: Array.prototype.keys }, iterateAll),
)
show('an ended iterator stays ended', () => {
  const a = [1]
  const iterator = a.values()
  return [[...iterator], a.push(2), [...iterator]]
})

const matches = [
  (r) => r.test('a-b'),
  (r) => 'a-b-c'.replace(r, '[$&]'),
  (r) => 'a-b-c'.match(r),
  (r) => 'a-b-c'.search(r),
  (r) => 'a-b-c'.split(r),
  (r) => [...'a-b-c'.matchAll(r)],
  (r) => r.flags,
]
const matchAll = (make) => matches.map((match) => attempt(() => match(make())))
const { exec } = RegExp.prototype
function shouting(text) {
  const found = exec.call(this, text)
  return found && Object.assign(found, { 0: '!', index: 0 })
}
class Shouting extends RegExp {
  exec = shouting
}
show('plain regex', () => matchAll(() => /-/g))
show('own exec', () => matchAll(() => Object.assign(/-/g, { exec: shouting })))
show('subclass', () => matchAll(() => new Shouting('-', 'g')))
show('inherited exec', () =>
  withProperty(RegExp.prototype, 'exec', { value: shouting }, () => matchAll(() => /-/g)),
)
show('frozen regex', () => [matchAll(() => Object.freeze(/-/g)), matchAll(() => Object.freeze(/-/))])
show('replaced flag', () =>
  withProperty(RegExp.prototype, 'ignoreCase', { get: () => true }, () => matchAll(() => /B/g)),
)
show('literals share no state', () => [0, 1].map(() => /a/g).map((r) => [r.test('aa'), r.lastIndex]))
show('a replacer moves lastIndex', () => {
  const r = /a/g
  return ['aaa'.replace(r, () => r.lastIndex++), r.lastIndex]
})

for (const source of [
  'var x = 1, o = {}, r = []; for (var i = 0; i < 3; i++) { with (o) r.push(x); o.x = i + 5 } return r',
  'var x = 1, o = { x: 2 }; with (o) var f = () => x++; var a = f(); delete o.x; return [a, f(), x]',
  'var x = 1, o = { x: 2, [Symbol.unscopables]: { x: true } }; with (o) x += 5; return [x, o.x]',
  'var o = { f() { return this === o } }; with (o) return f()',
  'let x = 1; return (function () { const f = () => x; const a = f(); eval("var x = 2"); return [a, f()] })()',
  'let x = 1; (function () { eval("var x = 2"); { let y = 3; (() => { x += y })() } })(); return x',
  'const f = () => Math.PI; const a = f(); eval("var Math = { PI: 3 }"); return [a, f()]',
  'eval("var x = 1"); const f = () => typeof x; return [f(), delete x, f()]',
  'const f = () => x; try { f() } catch (error) { var name = error.name } let x = 1; return [name, f()]',
  'function f() { return typeof this } return [1, "a", null, undefined, 1n, f].map((v) => f.call(v))',
  'function f() { "use strict"; return typeof this } return [1, "a", null, undefined].map((v) => f.call(v))',
  'function f() { return this === globalThis } return [f(), [0].map(f), [0].map(f, 1), f.bind(null)()]',
  'function f() { this.n = 1; return [this.n, this === this] } return f.call(5)',
  'function f(a) { arguments[0] = 2; const b = a; a = 3; return [b, arguments[0]] } return [f(1), f()]',
]) {
  show(source, new Function(source))
}

showRounds('keys', 12, () => {
  const o = {}
  const range = pick([6, 40, 300])
  const read = () => [o.k1, o.k2]
  return Array.from({ length: 600 }, (_, step) => {
    const key = below(8) ? `k${below(range)}` : below(range)
    const choice = below(10)
    if (choice < 4) delete o[key]
    else if (choice < 8) Reflect.set(o, key, step)
    else {
      const content = choice === 8 ? { get: () => step } : { value: step, writable: true }
      Object.defineProperty(o, key, { ...content, enumerable: below(4) > 0, configurable: true })
    }
    return step % 100 === 99 ? [Reflect.ownKeys(o), { ...o }] : read()
  })
})

showRounds('elements', 24, () => {
  const a = []
  const kinds = 1 + below(3)
  const item = () => [below(99), below(99) / 4, `s${below(99)}`][below(kinds)]
  const items = () => Array.from({ length: below(5) }, item)
  const steps = [
    () => a.push(...items()),
    () => a.unshift(...items()),
    () => a.pop(),
    () => a.shift(),
    () => a.splice(0, below(4), ...items()),
    () => a.splice(below(a.length + 1), below(3), ...items()),
    () => Reflect.set(a, below(a.length + 1), item()),
    () => Reflect.set(a, 'length', Math.max(0, a.length - below(3))),
    () => a.reverse().length,
  ]
  if (below(3) === 0) steps.push(() => delete a[below(a.length + 1)])
  return [Array.from({ length: 300 }, () => pick(steps)()), a, a.toSorted()]
})
