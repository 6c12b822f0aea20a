const texts = [
  '-0',
  '1e400',
  '1E-400',
  '0.1e1',
  '9007199254740993',
  '2.2250738585072011e-308',
  ' \t\r\n[ ] ',
  '"\\ud83d\\ude00\\ud800\\/\\u0000"',
  '{"a":1,"b":2,"a":3}',
  '{"b":1,"2":1,"1":1}',
  '{"__proto__":{"x":1}}',
  '\ufeff1',
  '+1',
  '.5',
  '0x1',
  'NaN',
  '[,]',
  '// c\n1',
  '"\t"',
  'tru',
]
for (const text of texts) {
  try {
    console.log([JSON.parse(text)])
  } catch (error) {
    console.log(error.name)
  }
}

const visits = []
console.log(
  JSON.parse('{"a":[1.0,{"b":2}],"c":"x"}', (key, value, context) => {
    visits.push(`${key}=${context.source}`)
    return key === 'c' ? undefined : value
  }),
  visits,
)

const values = [
  undefined,
  () => {},
  [undefined, Symbol(), Number.NaN, -0],
  { a: undefined, b: () => {} },
  [1e21, 1e-7, 0.1 + 0.2],
  '\ud800\x7f\x1f😀',
  [Object(1), Object('s'), Object(false)],
  [new Date(0), new Date(Number.NaN), new Map([[1, 2]]), /a/, Uint8Array.of(1), new Error('e')],
  { a: { toJSON: (key) => `key ${key}` } },
  new Array(2),
  new Proxy([1], {}),
  { big: JSON.rawJSON('12345678901234567890') },
]
for (const value of values) console.log(JSON.stringify(value))
const tree = { a: [1, {}, []], b: { a: null } }
for (const gap of [0, 2, 20, '\t', 'abcdefghijklm']) console.log(JSON.stringify(tree, null, gap))
console.log(JSON.stringify(tree, ['b', 'a', 'b']))
console.log(JSON.stringify({ n: 1n }, (_, value) => (typeof value === 'bigint' ? `${value}n` : value)))

const rows = JSON.stringify(Array.from({ length: 20_000 }, (_, id) => ({ id, name: `行${id}` })))
console.log(rows.length, JSON.stringify(JSON.parse(rows)) === rows)
