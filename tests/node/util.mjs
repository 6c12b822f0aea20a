import util from 'node:util'
import types from 'node:util/types'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

const divide = (a, b, done) => (b === 0 ? done(new RangeError('zero')) : done(null, a / b))
await show('promisify', async () => [await util.promisify(divide)(6, 3), util.promisify(divide).name])
await show('promisify', () => util.promisify(divide)(1, 0))
await show('promisify', () => util.promisify('text'))
await show('custom', () =>
  util.promisify(Object.assign(() => {}, { [util.promisify.custom]: () => 'custom' }))(),
)
await show(
  'callbackify',
  () => new Promise((resolve) => util.callbackify(async (n) => n + 1)(1, (...results) => resolve(results))),
)
await show('falsy', () => new Promise((_, reject) => util.callbackify(() => Promise.reject(null))(reject)))
await show('inherits', () => util.inherits(function () {}, {}))
await show('deprecate', () => util.deprecate((n) => n * 2, 'old', 'OLD1')(2))

const samples = [
  new Map(),
  new Set().keys(),
  new Date(),
  /a/,
  new Proxy({}, {}),
  Object(1n),
  Buffer.alloc(1),
  new TypeError(),
]
samples.push(
  async function* () {},
  (function* () {})(),
  Promise.resolve(),
  new DataView(new ArrayBuffer(1)),
  Object.create(Map.prototype),
  1,
)
for (const sample of samples)
  console.log(
    Object.keys(types)
      .filter((test) => types[test](sample))
      .sort()
      .join(' '),
  )

const nested = { a: { b: { c: { d: 1 } } } }
await show('inspect', () => [
  util.inspect(nested, false, 0),
  util.format('%s:%d', 'a', 1, 2),
  util.formatWithOptions({ colors: true }, 1),
])
util.inspect.defaultOptions.depth = 0
console.log(nested, util.inspect(nested, { depth: 1 }))
util.inspect.defaultOptions = { depth: 2 }

const paint = (format, text) => util.styleText(format, text, { validateStream: false })
await show('styleText', () => [
  paint(['bold', 'bgGrey'], 'a'),
  paint('red', `a${paint('blue', 'b')}c`),
  paint('none', 'a'),
])
await show('styleText', () => paint('mauve', 'a'))
await show('strip', () => util.stripVTControlCharacters('\x1b[1;31ma\x1b[0m\x1b]8;;http://h\x07b\x1b[2K'))
await show('small', () => [
  util.toUSVString('a\ud800'),
  util.TextEncoder === TextEncoder,
  util.debuglog('none').enabled,
])

const options = {
  all: { type: 'boolean', short: 'a' },
  file: { type: 'string', short: 'f', multiple: true },
  level: { type: 'string', default: '1' },
}
const parse = (line, config) =>
  show(line, () => util.parseArgs({ args: line.split(' '), options, ...config }))
await parse('-afx --file=y -f z rest -- --all', { allowPositionals: true, tokens: true })
await parse('--no-all --level 2', { allowNegative: true })
await parse('--other=1 -xy rest', { strict: false })
for (const line of ['--other', 'rest', '--file', '--all=1', '-f --all']) await parse(line)
await parse('--other', { allowPositionals: true })
await parse('-a', { options: { a: { type: 'number' } } })
console.log([util.styleText(['#0af', 'bold', '#102030'], 'x', { validateStream: false })])
