// Each shortcut of the compiler and the tight loop, in the cases where it must stand aside.
// biome-ignore-all lint/correctness/noConstructorReturn: that is under test
// biome-ignore-all lint/complexity/noCommaOperator: it keeps a step and its check together

import { withProperty } from '../common/with-property.mjs'

const show = (name, run) => {
  try {
    console.log(name, run())
  } catch (error) {
    console.log(name, 'throws', error.name)
  }
}
const thrice = (run) => [run(0), run(1), run(2)]
const source = (text) => new Function(text)

show(
  'operands keep their order',
  source(`
  let x = 1, a = [1, 2, 3], i = 0, o = { n: 1 }, p = o
  const seen = [x + (x = 5), x * x++, x - ([x] = [2])[0], a[i++] + a[i++], a[(a = [7, 8, 9], 0)], x < (x = 9)]
  x += (x = 100); o.n += (o = { n: 50 }).n; a[i] = i = 0; x = x++
  return [seen, x, o, p, a, i]`),
)
show(
  'a failed assignment leaves the variable',
  source(`
  let x = 1, fail = () => { throw 1 }
  for (const step of [0, 1, 2, 3]) try {
    if (step === 0) x = [2, fail()]; else if (step === 1) x = { a: 2, b: fail() }; else if (step === 2) x = 2 && fail()
    else { x = { valueOf: fail }; x++ }
  } catch { if (step < 3 && x !== 1) return step }
  return typeof x`),
)
show(
  'updates convert',
  source(`let s = '5', b = 1n, m = 2 ** 31 - 1, o = { n: '1' }; return [s++, s, b--, b, m++, m, o.n++, o.n]`),
)
show(
  'conditions',
  source(`
  const values = [0, -0, NaN, '', 'a', null, undefined, 1n, 1, '1'], seen = []
  for (const a of values) for (const b of values)
    seen.push((!(a < b) ? 1 : 0) | (a === b || !b ? 2 : 0) | (!(a !== b && a) ? 4 : 0) | (a == null || b != null && a >= b ? 8 : 0) | (a == b) << 4)
  return seen.join('')`),
)
show(
  'constants in a loop',
  source(`
  const seen = []
  for (let i = 0; i < 2; i++) { let zero = 0; zero++; seen.push(zero, 1 / -0, 1 / 0, 'a' + i, 0.5 + i, typeof undefined) }
  return seen`),
)
show(
  'dynamic scopes',
  source(`
  var x = 1, o = { x: 2, undefined: 3 }
  const read = () => x
  with (o) { x += 10; var u = undefined }
  return [x, o.x, u, read(), (function () { eval('var x = 7'); x++; return x })(), x]`),
)
show(
  'arguments',
  source(`
  function sloppy(a, b) { a = 5; return [arguments[0], b, arguments.length] }
  function strict(a, b = a, ...rest) { a = 5; return [arguments[0], b, rest] }
  function twice(a, a) { return a }
  function self() { return typeof this }
  return [sloppy(1), strict(1, undefined, 3), twice(1, 2), self.call(1), self(), [1].map(self, 'a')]`),
)
show('returns from constructors', () => {
  class Base {}
  const derived = (result) =>
    class extends Base {
      constructor() {
        super()
        this.used = true
        try {
          return result
        } catch {
          return {}
        }
      }
    }
  return [undefined, [1], 1].map((result) => {
    try {
      return Array.isArray(new (derived(result))())
    } catch (error) {
      return error.name
    }
  })
})

show(
  'literals',
  source(`
  const make = (n) => [{ a: n, b: 2, a: 3 }, { 1: n, x: 0 }, { a: n, __proto__: null, b: 1 }, { a: n, ...{ a: 9, c: 1 }, d() {} }, [n, , 2], [n, [n]]]
  return [make(1), make(2), make(3)]`),
)
show('literals ignore setters', () =>
  withProperty(
    Object.prototype,
    'trap',
    {
      set() {
        throw new Error('called')
      },
    },
    () => thrice((n) => Object.keys({ trap: n })),
  ),
)
show('literals across a pause', () => {
  const made = (function* () {
    return { a: yield, b: [yield, `${yield}-${yield}`] }
  })()
  return [0, 1, 2, 3, 4].map((n) => made.next(n)).at(-1).value
})
show('a long template', () =>
  thrice((n) => `${n}a${n}b${n}c${n}d${n}e${n}f${n}g${n}h${n}i${n}j${n}${''}${[n, n]}`),
)

const ArrayIterator = Object.getPrototypeOf([].values())
const walk = (array, each = () => {}) => {
  const seen = []
  for (const item of array) {
    seen.push(item)
    if (each(array, seen.length)) break
  }
  return seen.join()
}
show('an array that changes in a loop', () => [
  walk([1, 2], (array, n) => void (n < 3 && array.push(n))),
  walk([1, 2, 3], (array) => void array.pop()),
  walk([1, 2, 3], (array) => void Object.defineProperty(array, 2, { get: () => 'got', configurable: true })),
  walk([1, 2, 3], (array) => void delete array[1]),
])
show('holes are inherited', () =>
  withProperty(Array.prototype, 1, { value: 'up', writable: true }, () =>
    walk(Object.assign([], { 0: 1, 2: 3 })),
  ),
)
show('an own iterator', () =>
  walk(
    Object.assign([1], {
      *[Symbol.iterator]() {
        yield 9
      },
    }),
  ),
)
show('a changed next', () =>
  withProperty(ArrayIterator, 'next', { value: () => ({ done: true }) }, () => walk([1])),
)
show('an added return', () => {
  let rest
  withProperty(
    ArrayIterator,
    'return',
    {
      value() {
        rest = this.next().value
        return {}
      },
    },
    () => walk([1, 2], () => true),
  )
  return rest
})
show('destructuring stops at the end', () => {
  let calls = 0
  const [a, b, c] = { [Symbol.iterator]: () => ({ next: () => ({ done: calls++ > 0, value: 1 }) }) }
  const [d, , e = 5, ...others] = [1, 2]
  return [a, b, c, calls, d, e, others]
})
show('delegating to an array', () => [
  ...(function* () {
    yield* [1, 2]
    yield* []
  })(),
])
show('delegating passes everything on', () => {
  const inner = function* () {
    try {
      return [yield 1, yield 2]
    } finally {
      yield 'last'
    }
  }
  const outer = function* () {
    try {
      yield yield* inner()
    } catch (error) {
      yield error
    }
  }
  return ['next', 'throw', 'return'].map((method) => {
    const made = outer()
    return [made.next(), made.next('a'), made[method]('b'), made.next(), made.next()]
      .map(({ value }) => value)
      .join('/')
  })
})
show('collections that change in a loop', () => {
  const grow = (collection) =>
    walk(
      collection,
      (_, n) => void (n === 1 && (collection.delete(2), collection.add?.(4) ?? collection.set(4, 0))),
    )
  const MapIterator = Object.getPrototypeOf(new Map().keys())
  return [
    grow(new Set([1, 2, 3])),
    grow(
      new Map([
        [1, 1],
        [2, 2],
      ]),
    ),
    walk('a😀\ud800'),
    withProperty(MapIterator, 'next', { value: () => ({ done: true }) }, () => walk(new Map([[1, 1]]))),
  ]
})
show(
  'constructors with and without a scope',
  source(`
  let outer = 1
  class Plain { constructor(a) { this.a = a + outer } }
  class Closing { constructor(a) { this.a = (() => this.constructor.name + a + outer)() } }
  class Asking { constructor(a) { this.a = new.target.name + outer + super.toString.name } }
  class Evaluating { constructor() { this.a = eval('typeof this + outer') } }
  return [Plain, Closing, Asking, Evaluating].map((Kind) => new Kind(1).a)`),
)
show('keys that change in a loop', () => {
  const visit = (object, each) => {
    const seen = []
    for (const key in object) seen.push(key) && each?.(object)
    return seen.join()
  }
  const hiding = Object.defineProperty(Object.create({ up: 1, hidden: 1 }), 'hidden', { value: 2 })
  return [
    visit({ a: 1, b: 2, c: 3 }, (object) => delete object.b),
    visit({ a: 1 }, (object) => (object.z = 1)),
    visit(hiding),
    visit({ b: 1, 0: 1 }),
    visit('ab'),
  ]
})

show('elements', () => {
  const [numbers, text, bytes] = [[1, 2, 3], 'a中', new Uint8Array(2)]
  numbers[0] = 0.5
  numbers[1] = 'x'
  for (const [index, value] of [
    [0, 257],
    [1, -1.5],
    [2, 1],
    [-1, 1],
  ])
    bytes[index] = value
  return [
    numbers,
    numbers[-1],
    numbers['1'],
    text[1],
    text[2],
    bytes,
    bytes[2],
    new Uint32Array([-1])[0],
    new Float32Array([0.1])[0],
  ]
})
show('a buffer that shrinks', () => {
  const buffer = new ArrayBuffer(4, { maxByteLength: 4 })
  const views = [new Uint8Array(buffer), new Uint8Array(buffer, 0, 4)]
  return [4, 2].map((size) => (buffer.resize(size), views.map((view) => [view.length, view[1], view[3]])))
})
show('push and pop', () =>
  [
    Object.freeze([1]),
    Object.seal([1]),
    Object.preventExtensions([1]),
    Object.defineProperty([1], 'length', { writable: false }),
    new Array(2),
    [],
  ].map((array) =>
    [() => array.push(2), () => array.pop()].map((change) => {
      try {
        return change()
      } catch (error) {
        return error.name
      }
    }),
  ),
)
show('push meets a setter', () => {
  const [array, seen] = [[], {}]
  withProperty(
    Array.prototype,
    0,
    {
      set(value) {
        seen.value = value
      },
    },
    () => array.push(1),
  )
  return [seen, Object.hasOwn(array, 0)]
})
show('arithmetic', () => [
  Math.min(0, -0),
  Math.max(-0, 0),
  Math.max(1, NaN),
  Math.min(NaN),
  Math.max(1, '3'),
  Math.min(2.5, 3),
  Math.round(-0.2),
  Math.round(0.49999999999999994),
  Math.round(2.5),
  Math.ceil(-0.5),
  Math.abs(-(2 ** 31)),
  Math.imul(2 ** 32 + 3, 1.9),
  (2 ** 53) | 0,
  -1 >>> 0,
  1.5 << 33,
  -4 % 2,
  2 ** 63 % 7,
  2 ** 62 % 2 ** 40,
  5 % 0,
  -5.5 % 2,
])
show('numbers from text', () =>
  [
    '1e3',
    '1.',
    '-0',
    '1_0',
    '0x1f',
    '12px',
    '1 ',
    '-Infinity',
    '1e',
    '007',
    ' +Infinity\n',
    '1 2',
    '\u3000.5',
    '0B1',
    '0O7',
    '1n',
    ' ',
  ].map(Number),
)
show('keys of maps', () => {
  const [map, set] = [
    new Map()
      .set(-0, 'zero')
      .set(NaN, 'nan')
      .set(1.5 + 0.5, 'two'),
    new Set().add(-0).add(0).add(),
  ]
  return [
    map.get(0),
    map.get(0 / 0),
    map.get(2),
    map.has('2'),
    map.size,
    set,
    Array.isArray(new Proxy([], {})),
  ]
})
show('built-in functions behind others', () => [
  new Proxy(Math.abs, {})(-1),
  new new Proxy(Array, {})(1, 2),
  new (Date.bind(null, 0))(),
])
show('whole and broken numbers sort together', () => new Float64Array([2, 0.5, NaN, 0, -0, 1]).sort())
show('a trial append leaves no trace', () => {
  let text = 'x'.repeat(300)
  const trials = [0, 1, 2, 3, 4, 5].map((n) => {
    const trial = `${text}?`.length + (n % 2 ? text + n : '')
    text += n
    return trial
  })
  return [text.slice(-7), trials.map((trial) => trial.slice(-6))]
})
show('data and accessors change places', () => {
  const object = Object.fromEntries(Array.from({ length: 1200 }, (_, n) => [`k${n}`, n]))
  const read = () => `${object.k1} ${object.k2} ${object.k1199}`
  const seen = []
  for (let round = 0; round < 1500; round++) {
    const key = ['k1', 'k1199', 'k2'][round % 3]
    Object.defineProperty(object, key, round % 2 ? { value: round } : { get: () => -round })
    if (round % 400 === 0) object[`added${round}`] = round
    if (round % 250 < 2) seen.push(read())
  }
  return [seen, Object.keys(object).slice(0, 4), Object.values(object).slice(-6)]
})
show('shrinking stops at an element that stays', () => {
  const array = Object.defineProperty(Object.assign([], { 0: 0, 2: 2, 4: 4, 9: 9, 11: 11 }), 9, {
    configurable: false,
  })
  return [Reflect.set(array, 'length', 11), Reflect.set(array, 'length', 8), array.length, Object.keys(array)]
})
show('a missing element is inherited', () =>
  withProperty(
    Object.prototype,
    3,
    { value: 'up', writable: true },
    () => `${[][3]} ${{}[3]} ${Array.from({ length: 4 })[3]} ${[][4]}`,
  ),
)
show('a borrowed method', () => Map.prototype.get.call(new Set(), 1))
show('a borrowed getter', () => Object.create(Map.prototype).size)

show('a prototype that changes', () => {
  class Shape {
    area() {
      return 1
    }
  }
  class Square extends Shape {}
  const changes = [
    () => {},
    () => (Shape.prototype.area = () => 2),
    () => (Square.prototype.area = () => 3),
    () => delete Square.prototype.area,
    () => Object.setPrototypeOf(Square.prototype, { area: () => 4 }),
  ]
  const square = new Square()
  return changes.map((change) => (change(), thrice(() => square.area()).join('')))
})
show('instanceof', () => {
  class Even {}
  const test = () => 2 instanceof Even
  return [test(), withProperty(Even, Symbol.hasInstance, { value: (n) => n % 2 === 0 }, test), test()]
})
show('regular expressions', () => {
  const match = () => [
    'a1b22'.match(/\d+/g),
    'ab'.match(/x*/g),
    '😀'.match(/(?:)/gu).length,
    'aab'.match(/a/gy),
    'a'.match(/b/g),
  ]
  return [
    match(),
    withProperty(RegExp.prototype, 'global', { get: () => false }, () => 'a1b2'.match(/\d/g).index),
    withProperty(RegExp.prototype, 'exec', { value: () => null }, () => 'a'.match(/a/g)),
  ]
})
show('a frozen expression', () => 'a'.match(Object.freeze(/a/g)))

const order = []
const thenable = { then: (resolve) => resolve(order.push('then')) }
await Promise.all(
  [1, Promise.resolve(), thenable].map(async (value, index) => order.push([index, await value])),
)
console.log(order)
