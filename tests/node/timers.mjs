import timers from 'node:timers'
import {
  setInterval as every,
  setImmediate as immediate,
  scheduler,
  setTimeout as sleep,
} from 'node:timers/promises'
import { promisify } from 'node:util'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

const order = []
await new Promise((resolve) => {
  setTimeout(() => {
    setTimeout(() => resolve(order.push('late timeout')), 40)
    setTimeout((a, b) => order.push(`timeout ${a}${b}`), 0, 1, 2)
    setImmediate(() => {
      order.push('immediate')
      Promise.resolve().then(() => order.push('job of immediate'))
    })
    setImmediate((name) => order.push(name), 'second immediate')
    queueMicrotask(() => order.push('microtask'))
    process.nextTick((name) => order.push(name), 'tick')
    clearTimeout(setTimeout(() => order.push('cleared')))
    clearTimeout(+setTimeout(() => order.push('cleared by number')))
    clearImmediate(setImmediate(() => order.push('cleared immediate')))
  })
})
console.log(order)

await show(
  'interval',
  () =>
    new Promise((resolve) => {
      let count = 0
      const interval = setInterval(function () {
        if (++count < 3) return
        clearInterval(interval)
        resolve([count, this === interval])
      }, 1)
    }),
)
await show(
  'refresh',
  () =>
    new Promise((resolve) => {
      let count = 0
      const timeout = setTimeout(() => (++count < 2 ? timeout.refresh() : resolve(count)), 1)
    }),
)
const idle = setTimeout(() => console.log('never'), 60_000)
await show('ref', () => [idle.constructor.name, idle.hasRef(), idle.unref() === idle, idle.hasRef()])
await show('callback', () => setTimeout('code'))
await show('callback', () => queueMicrotask())
await show('harmless', () => [
  clearTimeout(),
  clearInterval(null),
  clearImmediate(),
  timers.setTimeout === setTimeout,
])

await show('promises', () =>
  Promise.all([sleep(1, 'a'), immediate('b'), scheduler.wait(1), promisify(setTimeout)(1, 'c')]),
)
await show('aborted before', () => sleep(1, 'a', { signal: AbortSignal.abort() }))
await show('aborted during', () =>
  sleep(60_000, 'a', { signal: AbortSignal.timeout(1) }).catch((error) => error.cause.name),
)
await show('options', () => sleep(1, 'a', { ref: 1 }))
await show('delay', () => sleep('1'))
await show('every', async () => {
  const seen = []
  for await (const value of every(1, 'tick')) if (seen.push(value) === 3) break
  return seen
})
