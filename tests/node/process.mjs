import { EventEmitter, once } from 'node:events'
import imported from 'node:process'
import { inspect } from 'node:util'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

await show('identity', () => [
  imported === process,
  global === globalThis,
  process instanceof EventEmitter,
  `${process}`,
])
await show('host', () => [
  process.platform,
  process.arch,
  typeof process.pid,
  process.versions.node.split('.')[0],
])

const { env } = process
env.CELLAR_TEST = 42
await show('assigned', () => [
  env.CELLAR_TEST,
  'CELLAR_TEST' in env,
  Object.keys(env).includes('CELLAR_TEST'),
])
await show('shown', () => [inspect(env).includes("CELLAR_TEST: '42'"), { ...env }.CELLAR_TEST])
await show('descriptor', () => Object.getOwnPropertyDescriptor(env, 'CELLAR_TEST'))
await show('inherited', () => [typeof env.PATH, Object.hasOwn(env, 'PATH'), env.NO_SUCH_VARIABLE])
delete env.PATH
await show('deleted', () => [env.PATH, 'PATH' in env, Object.keys(env).includes('PATH')])
await show('accessor', () => Object.defineProperty(env, 'A', { get: () => 'a' }))

const start = process.hrtime()
await show('hrtime', () => [process.hrtime(start).map((part) => part >= 0), typeof process.hrtime.bigint()])
await show('hrtime', () => process.hrtime([1]))
await show('memory', () => [Object.keys(process.memoryUsage()), process.uptime() >= 0])
await show('nextTick', () => process.nextTick(1))
await show('builtin', () => [
  process.getBuiltinModule('node:events') === EventEmitter,
  process.getBuiltinModule('no'),
])

process.stdout.write('no line ending, ')
process.stdout.write('6869', 'hex')
process.stdout.write(new Uint8Array([0xe4, 0xb8]))
await new Promise((resolve) => process.stdout.write(new Uint8Array([0xad, 10]), resolve))
await show('chunk', () => process.stdout.write(1))

process.emitWarning('careful', { type: 'Custom', code: 'C1', detail: 'more' })
const [warning] = await once(process, 'warning')
console.log(warning.message, { ...warning })
