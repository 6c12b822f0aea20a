import { inspect } from 'node:util'

function outcome(action) {
  try {
    action()
    return 'finished'
  } catch (error) {
    return error.name
  }
}
const depth = (n) => (n ? 1 + depth(n - 1) : 0)
console.log(depth(5000))

const endless = {
  call: () => 1 + endless.call(),
  callback: () => [1].map(endless.callback),
  apply: () => 1 + Reflect.apply(endless.apply, null, []),
  getter: () =>
    ({
      get a() {
        return this.a + 1
      },
    }).a,
  conversion: () => `${{ toString: endless.conversion }}`,
  proxy: () => new Proxy({}, { get: endless.proxy }).a,
  sort: () => [1, 2].sort(endless.sort),
  replace: () => 'a'.replace(/a/, endless.replace),
  toJSON: () => JSON.stringify({ toJSON: endless.toJSON }),
  construct: () =>
    new (class Node {
      next = new Node()
    })(),
  generator: () => [
    ...(function* walk() {
      yield* walk()
    })(),
  ],
}
for (const [name, action] of Object.entries(endless)) console.log(name, outcome(action))

// Deep data may be handled or refused, but only with a RangeError.
const levels = 100_000
let nested = []
for (let i = 0; i < levels; i++) nested = [nested]
const brackets = '['.repeat(levels) + ']'.repeat(levels)
const deep = {
  parse: () => JSON.parse(brackets),
  stringify: () => JSON.stringify(nested),
  flat: () => nested.flat(1 / 0),
  join: () => String(nested),
  clone: () => structuredClone(nested),
  inspect: () => inspect(nested, { depth: null, compact: true }),
  source: () => new Function(`return ${brackets}`),
}
for (const [name, action] of Object.entries(deep)) {
  console.log(name, ['finished', 'RangeError'].includes(outcome(action)))
}
const groups = '(?:'.repeat(levels) + ')'.repeat(levels)
console.log(['finished', 'RangeError', 'SyntaxError'].includes(outcome(() => new RegExp(groups).test(''))))
console.log(JSON.stringify(JSON.parse('['.repeat(1000) + ']'.repeat(1000))).length)
console.log(depth(5000))
