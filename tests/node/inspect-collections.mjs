import { inspect } from 'node:util'

const show = (...values) => {
  for (const value of values) console.log(inspect(value))
}
const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i))

// Grouping into columns, and the cut at 100 items.
for (const length of [0, 1, 6, 7, 16, 27, 100, 101, 250]) show(range(length))
show(
  range(30, (i) => (-3) ** (i % 9)),
  range(12, (i) => BigInt(i) ** 5n),
)
show(
  range(26, (i) => 'x'.repeat(i % 7)),
  range(8, (i) => 'word'.repeat(i + 1)),
)
show(
  range(10, (i) => (i % 2 ? i : `s${i}`)),
  range(8, (id) => ({ id })),
)
show(
  range(8, (i) => range(i + 2)),
  [[[[1]]]],
  [[], [[]], {}],
)

// Holes and extra keys.
show(new Array(1), new Array(500), Object.assign([], { 2: 'a', 3: undefined, 9: 'b' }))
show(Object.assign([1], { extra: true, '-1': 0 }), Object.assign(range(120), { tail: 1 }))
show('a1'.match(/(?<letter>[a-z])(x)?/))

// Bytes.
for (const Type of [Uint8Array, Int16Array, Uint8ClampedArray, Float32Array, Float64Array]) {
  show(new Type(), Type.of(-1, 0.5, 300, -0))
}
show(BigInt64Array.of(-1n, 2n), new Uint32Array(130))
show(Uint8Array.of(1, 255).buffer, new ArrayBuffer(120), new DataView(new ArrayBuffer(4), 1, 2))
show(Buffer.alloc(0), Buffer.from('héllo'), Buffer.alloc(60, 1))

// Keyed collections and their iterators.
const map = new Map([
  ['a', 1],
  [{ key: true }, new Set([[1]])],
])
const set = new Set([1, 'two', null])
show(new Map(), new Set(), map, set, new WeakMap(), new WeakSet())
show(new Set(range(102)), new Map(range(12, (i) => [`key${i}`, i])))
show(Object.assign(new Set([1]), { label: 's' }))
show(map.keys(), map.values(), map.entries(), set.values(), set.entries())
const started = set.values()
started.next()
show(started, started.next(), [1].values(), 'a'[Symbol.iterator]())

// Subclasses.
class Row extends Array {}
class Index extends Map {}
class Bytes extends Uint8Array {}
show(Row.of(1, 2), new Index([[1, 2]]), new Bytes(2))
console.log(
  new (class InternMap extends Map {})(),
  new (class Mapper extends Map {})(),
  new (class SetList extends Set {})(),
)
