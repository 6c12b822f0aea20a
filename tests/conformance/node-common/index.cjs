// Stands in for the `common` helper of Node's tests, which needs Node's internals.
'use strict'
const assert = require('node:assert')
const { inspect } = require('node:util')

const expectations = []

process.on('exit', () => {
  for (const { calls, wanted, orMore, origin } of expectations) {
    if (calls === wanted || (orMore && calls > wanted)) continue
    const place = String(origin.stack)
      .split('\n')
      .find((line) => line.includes('parallel'))
    throw new Error(`${calls} calls and not ${wanted} ${place?.trim()}`)
  }
})

function counted(given, count, orMore) {
  const [work = () => {}, wanted = 1] = typeof given === 'number' ? [undefined, given] : [given, count]
  const expectation = { calls: 0, wanted, orMore, origin: new Error() }
  expectations.push(expectation)
  function wrapper(...args) {
    expectation.calls++
    return work.apply(this, args)
  }
  return Object.defineProperties(wrapper, { name: { value: work.name }, length: { value: work.length } })
}

const mustCall = (work, count) => counted(work, count, false)

function mustSucceed(work, count) {
  return mustCall(function (error, ...results) {
    assert.ifError(error)
    return work?.apply(this, results)
  }, count)
}

function readOnly(value, known = new WeakMap()) {
  if (typeof value !== 'object' || value === null) return value
  const refuse = () => assert.fail('an argument was changed')
  const get = (target, key, receiver) => readOnly(Reflect.get(target, key, receiver), known)
  const changes = ['set', 'defineProperty', 'deleteProperty', 'preventExtensions', 'setPrototypeOf']
  const traps = Object.fromEntries(changes.map((trap) => [trap, refuse]))
  if (!known.has(value)) known.set(value, new Proxy(value, { ...traps, get }))
  return known.get(value)
}

function invalidArgTypeHelper(value) {
  if (value === null || value === undefined) return ` Received ${value}`
  if (typeof value === 'function') return ` Received function ${value.name}`
  if (typeof value === 'object') {
    const name = value.constructor?.name
    return name ? ` Received an instance of ${name}` : ` Received ${inspect(value, { depth: -1 })}`
  }
  const shown = inspect(value)
  return ` Received type ${typeof value} (${shown.length > 28 ? `${shown.slice(0, 25)}...` : shown})`
}

/** Takes a name and a message with its code, a list of those, or an object of either by name. */
function expectWarning(name, expected, code) {
  if (typeof name !== 'string') {
    for (const entry of Object.entries(name)) expectWarning(...entry)
    return
  }
  let list = typeof expected === 'string' ? [[expected, code]] : expected
  if (!Array.isArray(list)) list = Object.entries(list).map((entry) => entry.reverse())
  list = Array.isArray(list[0]) ? [...list] : [list]
  const check = mustCall((warning) => {
    const [message, wantedCode] = list.shift()
    assert[typeof message === 'string' ? 'strictEqual' : 'match'](warning.message, message)
    assert.strictEqual(warning.code, wantedCode)
  }, list.length)
  process.on('warning', (warning) => warning.name === name && check(warning))
}

function getArrayBufferViews({ buffer, byteOffset, byteLength }) {
  const integers = [
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
  ]
  return [...integers, Float32Array, Float64Array, BigInt64Array, BigUint64Array, DataView].flatMap(
    (View) => {
      const length = byteLength / (View.BYTES_PER_ELEMENT ?? 1)
      return Number.isInteger(length) ? [new View(buffer, byteOffset, length)] : []
    },
  )
}

/** A tag that passes a command's values in variables. It gives the arguments of `exec`. */
function escapePOSIXShell(parts, ...values) {
  const env = {
    ...process.env,
    ...Object.fromEntries(values.map((value, index) => [`VALUE_${index}`, value])),
  }
  return [String.raw({ raw: parts }, ...values.map((_, index) => `\${VALUE_${index}}`)), { env }]
}

module.exports = {
  mustCall,
  mustSucceed,
  mustCallAtLeast: (work, count) => counted(work, count, true),
  mustNotCall: (message) => () => assert.fail(message ?? 'a function was called that must not be'),
  mustNotMutateObjectDeep: (value) => readOnly(value),
  expectsError: (expected, count) =>
    mustCall((error) => {
      assert.throws(() => {
        throw error
      }, expected)
      return true
    }, count),
  expectWarning,
  invalidArgTypeHelper,
  getArrayBufferViews,
  getBufferSources: (bytes) => [...getArrayBufferViews(bytes), new Uint8Array(bytes).buffer],
  escapePOSIXShell,
  runWithInvalidFD: (work) => work(2 ** 30),
  // A test that skips itself fails, and so is not counted.
  skip: (reason) => assert.fail(`skipped: ${reason}`),
  printSkipMessage: console.log,
  skipIf32Bits() {},
  allowGlobals() {},
  platformTimeout: (milliseconds) => milliseconds,
  canCreateSymLink: () => true,
  pwdCommand: ['pwd', []],
  hasCrypto: true,
  hasIntl: true,
  enoughTestMem: false,
  isLinux: process.platform === 'linux',
  isMacOS: process.platform === 'darwin',
  isWindows: false,
  isAIX: false,
  isIBMi: false,
  isDebug: false,
  isInsideDirWithUnusualChars: false,
}
