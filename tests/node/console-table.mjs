const rows = [{ id: 1, name: 'one' }, { id: 22, done: true }, { name: null }]
console.table(rows)
console.table(rows, ['name', 'absent'])
console.table({ first: { a: 1 }, second: { b: 2n } })
console.table([[1, 2], [3]])
console.table([1, 'two', { a: 3 }, undefined])
console.table([{ deep: { a: { b: 1 } }, wide: { a: 1, b: 2, c: 3 }, list: [1, 2, 3, 4, 5] }])
console.table([
  { 城市: '北京', mark: '😀' },
  { 城市: 'Oslo', mark: 'a\nb' },
])
console.table(
  new Map([
    ['a', 1],
    [{ k: 1 }, [2]],
  ]),
)
console.table(new Set(['x', 2]))
console.table(Uint8Array.of(7, 8))
for (const value of [[], {}, 'not a table', 5, null]) console.table(value)
