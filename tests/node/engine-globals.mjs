const show = (...values) => console.log(JSON.stringify(values))
const names = `AggregateError AsyncDisposableStack Atomics BigInt64Array DisposableStack
  FinalizationRegistry Float16Array Intl Iterator SharedArrayBuffer SuppressedError WeakRef
  escape queueMicrotask structuredClone unescape`
for (const name of names.split(/\s+/)) show(name, typeof globalThis[name])

show(await Array.fromAsync([Promise.resolve(1), 2], async (n) => n * 2))
show(
  Object.groupBy([1, 2, 3], (n) => n % 2),
  [...Map.groupBy('abA', (c) => c.toLowerCase())],
)
show([3, 1, 2].toSorted(), [1, 2].toReversed(), [1, 2].with(-1, 9), [1, 2, 3].toSpliced(1, 1))
const left = new Set([1, 2, 3])
const right = new Set([3, 4])
for (const method of ['union', 'intersection', 'difference', 'symmetricDifference']) {
  show(method, [...left[method](right)])
}
show(left.isSubsetOf(right), left.isSupersetOf(new Set([1])), left.isDisjointFrom(right))
show(
  Iterator.from([1, 2, 3, 4, 5])
    .drop(1)
    .filter((n) => n % 2)
    .flatMap((n) => [n, -n])
    .take(3)
    .toArray(),
)
show(await Promise.try((n) => n + 1, 1), Object.keys(Promise.withResolvers()))
show(RegExp.escape('a.b-c'), Error.isError(new TypeError()), Math.f16round(1.337), '\ud800'.isWellFormed())
const buffer = new ArrayBuffer(2, { maxByteLength: 8 })
buffer.resize(4)
show(buffer.transfer().byteLength, buffer.detached)

const order = []
const stack = new DisposableStack()
stack.defer(() => order.push('deferred'))
stack.adopt('adopted', (value) => order.push(value))
stack.use({ [Symbol.dispose]: () => order.push('used') })
stack.move().dispose()
const later = new AsyncDisposableStack()
later.defer(async () => order.push('async'))
await later.disposeAsync()
show(order, stack.disposed)

const source = {
  date: new Date(0),
  map: new Map([[1, left]]),
  set: left,
  re: /a/gi,
  n: 1n,
  bytes: Uint8Array.of(1),
}
source.self = source
const copy = structuredClone(source)
console.log(copy)
show(copy.self === copy, copy.set === copy.map.get(1), copy.set === left)
const error = structuredClone(new RangeError('far', { cause: 1 }))
show(error instanceof RangeError, error.message, error.cause)
console.log(
  structuredClone(
    new (class Point {
      x = 1
    })(),
  ),
)
const moved = new ArrayBuffer(4)
show(structuredClone(moved, { transfer: [moved] }).byteLength, moved.byteLength)
for (const value of [() => {}, Symbol(), new WeakMap(), Promise.resolve()]) {
  try {
    show(structuredClone(value))
  } catch (refusal) {
    show(refusal.name)
  }
}
