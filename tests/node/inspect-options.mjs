import { inspect } from 'node:util'

const show = (value, options) => console.log(inspect(value, options))
const tree = { z: [1, { y: new Map([['k', { x: new Set([[2]]) }]]) }], a: { b: { c: { d: 'end' } } } }

for (const depth of [-1, 0, 1, 2, 4, null]) show(tree, { depth })
for (const compact of [true, false, 1, 2, 5]) show(tree, { compact, depth: null })
for (const breakLength of [10, 40, 1 / 0]) show(tree, { breakLength })
for (const maxArrayLength of [0, 2, null]) {
  show([[1, 2, 3], new Set('abc'), new Uint8Array(3)], { maxArrayLength })
}
show([tree, new Set('cab')], { sorted: true })
show({ a: 1, c: 2, b: 3 }, { sorted: (a, b) => (a < b ? 1 : -1) })
show([1234567, 1234.5678, -1000, 10n ** 9n], { numericSeparator: true })
show(Object.defineProperty([1], 'hidden', { value: 2 }), { showHidden: true })
show(new Proxy({ a: 1 }, { has: () => true }), { showProxy: true })
for (const getters of [true, 'get', 'set']) {
  show(
    {
      get a() {
        return 1
      },
      get b() {
        return { c: 2 }
      },
      set b(_) {},
    },
    { getters },
  )
}
console.log(inspect(tree, false, 0))

const coloured = [1, 2n, 's', true, null, undefined, Symbol('y'), new Date(0), show, { 'a-b': 1 }]
console.log(JSON.stringify(inspect(coloured, { colors: true })))

// Custom inspection.
class Money {
  [inspect.custom](depth, options, inner) {
    return `Money<${depth} ${options.stylize('EUR', 'special')} ${inner({ cents: 5 }, options)}>`
  }
}
show([new Money(), { nested: new Money() }])
show(new Money(), { customInspect: false })
show({ [Symbol.for('nodejs.util.inspect.custom')]: () => ({ replaced: [1] }) })
show({ a: { [inspect.custom]: () => 'two\nlines' } })

inspect.defaultOptions.depth = 0
show(tree)
