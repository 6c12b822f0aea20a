// What the two sides share though each has its own: stores, variables, blobs and timers.
import { AsyncLocalStorage } from 'node:async_hooks'
import { execSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'

function source() {
  Object.assign(exports, {
    now: (callback) => callback(),
    later: (callback, delay) => new Promise((done) => setTimeout(() => done(callback()), delay)),
    configure() {
      process.env.ADDED = 1
      delete process.env.DROPPED
    },
    join: (blob) => new Blob(['<', blob, '>']).text(),
    describe: (file) => [file instanceof File, file.name, file.type, file.lastModified],
    echo: (value) => value,
    upload: async (form) => (await new Response(copyOf(form)).formData()).get('file').text(),
    repeat: (callback) => setInterval(callback, 1),
  })
  function copyOf(form) {
    const copy = new FormData()
    for (const [name, value] of form) copy.append(name, value)
    return copy
  }
}
fs.writeFileSync('far.cjs', `(${source})()`)
const far = createRequire(resolve('main.js'))(`${process.title === 'cellar' ? 'bridge:' : ''}./far.cjs`)

const storage = new AsyncLocalStorage()
const read = () => storage.getStore()
console.log(
  await Promise.all([
    storage.run('slow', () => far.later(read, 20)),
    storage.run('quick', () => far.later(read, 1)),
    far.later(read, 5),
    storage.run('outer', () => far.later(() => storage.run('inner', () => far.now(read)), 1)),
  ]),
  read(),
)

process.env.DROPPED = 'here'
far.configure()
console.log(process.env.ADDED, process.env.DROPPED, `${execSync('echo "$ADDED$DROPPED"')}`)

const file = new File(['é'], 'a.txt', { type: 'text/plain', lastModified: 5 })
console.log(await far.join(new Blob(['text'])), await far.join(file), far.describe(file), far.echo(file))
const form = new FormData()
form.append('file', file)
console.log(await far.upload(form))
const { port1, port2 } = new MessageChannel()
port1.postMessage({ blob: new Blob(['posted']) })
console.log(await (await once(port2, 'message'))[0].blob.text())
port1.close()

// The script ends only if this stops it.
clearInterval(far.repeat(() => console.log('ticked')))
