import { format, formatWithOptions } from 'node:util'

class Labelled {
  toString() {
    return 'label'
  }
}
class Point {
  x = 1
}
const values = [
  'text',
  '',
  '12.5px',
  '0x10',
  42,
  -0,
  1.5,
  Number.NaN,
  true,
  null,
  undefined,
  [1, [2]],
  { a: { b: { c: { d: 1 } } } },
  new Labelled(),
  new Point(),
  new Map([[1, 2]]),
]
for (const specifier of 'sdifjoOc') {
  for (const value of values) console.log(specifier, format(`<%${specifier}>`, value))
}
for (const specifier of 'sdifoO') console.log(format(`%${specifier} %${specifier}`, 5n, Symbol('s')))

const loop = {}
loop.self = loop
const calls = [
  [],
  ['%%'],
  ['%% %s', 1],
  ['%s %s', 'one'],
  ['%s', 'a', 'b', { c: 'd' }],
  ['%x %', 1],
  ['%%s', 1],
  ['%s', '%s', 2],
  [1, '%s', 'a'],
  [{ a: 's' }, 's', ['s']],
  ['%j', loop],
  ['%j', { toJSON: () => 'json' }],
  ['%s', Object.create(null)],
]
for (const args of calls) console.log(JSON.stringify(format(...args)))
console.log(JSON.stringify(formatWithOptions({ colors: true }, '%O %s', 1, 2, 3)))
console.log(formatWithOptions({ depth: 0 }, { a: { b: 1 } }))
