import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks'
import { exec } from 'node:child_process'
import fs from 'node:fs'

const storage = new AsyncLocalStorage({ defaultValue: 'none' })
const ways = [
  queueMicrotask,
  process.nextTick,
  setImmediate,
  setTimeout,
  (done) => fs.stat('.', done),
  (done) => exec('true', done),
]

async function follow() {
  const seen = []
  for (const way of ways) seen.push(await new Promise((resolve) => way(() => resolve(storage.getStore()))))
  return [...seen, storage.getStore()].join()
}

console.log(
  await Promise.all([storage.run('a', follow), storage.run('b', follow), follow()]),
  storage.getStore(),
)
const bound = storage.run('kept', () => AsyncResource.bind(() => storage.getStore()))
console.log(
  bound(),
  storage.run(1, () => storage.exit(() => storage.getStore())),
)
