import EventEmitter, { errorMonitor, getEventListeners, on, once } from 'node:events'
import { inherits } from 'node:util'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

const emitter = new EventEmitter()
console.log(emitter)
const log =
  (name) =>
  (...args) =>
    console.log(name, ...args)
emitter.on('newListener', (name) => console.log('adding', name))
emitter.on('removeListener', (name) => console.log('removed', name))
const second = log('second')
emitter.on('a', log('first')).once('a', second).prependListener('a', log('front'))
await show('counts', () => [
  emitter.listenerCount('a'),
  emitter.listenerCount('a', second),
  emitter.eventNames(),
])
await show('wrappers', () => [
  emitter.listeners('a')[2] === second,
  emitter.rawListeners('a')[2].listener === second,
])
await show('emit', () => [emitter.emit('a', 1, 2), emitter.emit('a'), emitter.emit('b')])
emitter.on('b', () => emitter.off('b', second)).on('b', second)
await show('removed while emitting', () => [emitter.emit('b'), emitter.emit('b')])
await show('remove all', () => emitter.removeAllListeners().eventNames())

await show('listener', () => emitter.on('a', 'text'))
await show('limit', () => emitter.setMaxListeners(-1))
emitter.on(errorMonitor, () => console.log('monitored'))
for (const error of [new RangeError('bad'), 'text', { a: 1 }])
  await show('error', () => emitter.emit('error', error))

function Old() {
  EventEmitter.call(this)
}
inherits(Old, EventEmitter)
new Old()
  .on('a', function () {
    console.log(this instanceof Old)
  })
  .emit('a')

const warned = once(process, 'warning')
emitter.setMaxListeners(1).on('c', second).on('c', second)
await show('leak', async () => (await warned)[0].message)

process.nextTick(() => emitter.emit('d', 1, 2))
await show('once', () => once(emitter, 'd'))
process.nextTick(() => emitter.emit('error', new Error('failed')))
await show('once', () => once(emitter, 'd'))
const controller = new AbortController()
process.nextTick(() => controller.abort())
await show('once', () => once(emitter, 'd', { signal: controller.signal }))
await show('left', () => [getEventListeners(emitter, 'd'), getEventListeners(controller.signal, 'abort')])

const items = on(emitter, 'item', { close: ['end'] })
emitter.emit('item', 1)
emitter.emit('item', 2, 3)
setTimeout(() => emitter.emit('item', 4) && emitter.emit('end'))
for await (const item of items) console.log(item)

const capturing = new EventEmitter({ captureRejections: true })
capturing.on('a', () => Promise.reject(new Error('captured'))).emit('a')
await show('capture', async () => (await once(capturing, 'error'))[0].message)
