import { fileURLToPath } from 'node:url'

console.log(import.meta.main, process.argv[1] === fileURLToPath(import.meta.url), process.argv.length)

let rounds = 0
process.exitCode = 3
process.on('beforeExit', (code) => {
  console.log('beforeExit', code)
  if (++rounds < 3) setTimeout(() => console.log('more work'), 1)
})
process.on('exit', (code) => {
  console.log('exit', code, process.exitCode)
  process.exitCode = 0
  process.nextTick(() => console.log('too late for a tick'))
  setTimeout(() => console.log('too late for a timer'), 1)
})
setTimeout(() => console.log('not waited for'), 1e6).unref()
void setTimeout(() => console.log('waited for'), 5)
