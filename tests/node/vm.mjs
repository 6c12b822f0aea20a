import { AsyncResource } from 'node:async_hooks'
import channels from 'node:diagnostics_channel'
import vm from 'node:vm'

const script = new vm.Script('globalThis.runs = (globalThis.runs ?? 0) + 1')
console.log(
  globalThis.runs,
  script.runInThisContext(),
  script.runInThisContext(),
  vm.runInThisContext('var v = 5; v'),
  globalThis.v,
)
console.log(vm.compileFunction('return a + b', ['a'], { contextExtensions: [{ b: 1 }, { b: 2 }] })(40))
vm.runInThisContext('"use strict"; let lasting = 1; class Kept {}; var declared = 2')
console.log(vm.runInThisContext('[lasting, Kept.name, declared]'), globalThis.lasting)
console.log(
  new vm.Script('new Error().stack', { filename: 'named.js' }).runInThisContext().includes('named.js:1'),
)
try {
  new vm.Script('(')
} catch (error) {
  console.log(error.name)
}

console.log(
  new AsyncResource('test').runInAsyncScope(Math.max, null, 1, 2),
  AsyncResource.bind((a, b) => a + b).length,
)

const tracing = channels.tracingChannel('work')
const stages = ['start', 'end', 'asyncStart', 'asyncEnd', 'error']
tracing.subscribe(
  Object.fromEntries(stages.map((stage) => [stage, (context, name) => console.log(name, context)])),
)
console.log(await tracing.tracePromise(async () => 1, { id: 1 }), channels.hasSubscribers('tracing:work:end'))
