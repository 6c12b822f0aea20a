const show = (...values) => console.log(JSON.stringify(values))
const range = (length) => Array.from({ length }, (_, i) => i)

const changes = [
  (c, key) => c.delete(key),
  (c, key) => c.delete(key + 1),
  (c, key) => c.delete(key - 1),
  (_, key, add) => key < 3 && add(key + 10),
  (c, key, add) => key === 3 && c.delete(0) && add(0),
  (c, key, add) => {
    if (key !== 2) return
    c.clear()
    add(9)
  },
]
for (const change of changes) {
  for (const collection of [new Set(range(6)), new Map(range(6).entries())]) {
    const add = (key) => (collection instanceof Set ? collection.add(key) : collection.set(key, key))
    const seen = []
    for (const key of collection.keys()) {
      seen.push(key)
      change(collection, key, add)
    }
    show(seen, [...collection.keys()], collection.size)
  }
}

// An iterator keeps its place through mass deletion, and stays done once done.
const large = new Set(range(20_000))
const cursor = large.values()
cursor.next()
for (let i = 0; i < 19_998; i++) large.delete(i)
large.add('last')
show([...cursor], large.add('late').size, cursor.next())
console.log(new Set([0, -0, Number.NaN, 0 / 0, 1, '1', 1n, BigInt('1'), 0.5 + 0.5]))

const queue = range(50_000)
let sum = 0
while (queue.length > 2) sum += queue.shift()
queue.unshift('a')
queue.push('z')
show(sum, queue, [].shift())
const sparse = Object.assign([], { 1: 'b', 3: 'd' })
console.log(sparse.shift(), sparse)

// An inconsistent comparator may give any order, but loses nothing.
let seed = 1
const noise = () => {
  seed = (seed * 48271) % 2147483647
  return (seed % 3) - 1
}
for (const compare of [noise, () => 1, () => -1, (a, b) => a > b, () => Number.NaN]) {
  show(new Set(range(500).sort(compare)).size, new Set(Int32Array.from(range(500)).sort(compare)).size)
}
show(
  range(40).sort((a, b) => (a % 3) - (b % 3)),
  [10, 9, 1].sort(),
  [2, 1].sort((a, b) => `${a - b}`),
)
console.log(Object.assign([3, undefined, 1], { 5: 2 }).sort(), Float64Array.of(Number.NaN, 0, -0, -1).sort())
const kept = [3, 1, 2]
try {
  kept.sort(() => {
    throw new Error('stop')
  })
} catch (error) {
  show(error.message, kept)
}
