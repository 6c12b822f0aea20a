import fs from 'node:fs'
import fsp from 'node:fs/promises'
import { promisify } from 'node:util'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.message, { ...error })
  }
}

const call = (name, ...args) => new Promise((resolve) => fs[name](...args, (...results) => resolve(results)))

await show('callbacks', async () => [
  await call('writeFile', 'a', 'abc'),
  await call('readFile', 'a', 'utf8'),
  await call('exists', 'a'),
])
await show('failure', async () => (await call('stat', 'missing')).map((error) => error.message))
await show('no callback', () => fs.readFile('a'))
await show('thrown at once', () => fs.mkdir(1, () => {}))
const [, fd] = await call('open', 'a', 'r+')
await show('read', () => call('read', fd, Buffer.alloc(2), 0, 2, 1))
await show('write', () => call('write', fd, 'Z', 0))
await show('promisified', () => promisify(fs.read)(fd, Buffer.alloc(2), 0, 2, 0))
await show('close', () => call('close', fd))

const order = []
const reading = fsp.readFile('a').then(() => order.push('read'))
for (let count = 0; count < 20; count++) await null
order.push('jobs')
await reading
console.log(order)

await show('same', () => fs.promises === fsp)
await show('missing', () => fsp.readFile('missing'))
await show('misuse', () => fsp.stat(null))
await show('aborted', () => fsp.readFile('a', { signal: AbortSignal.abort() }))
await fsp.writeFile(
  'chunks',
  (async function* () {
    yield 'one\n'
    yield Buffer.from('two\n')
  })(),
)
await fsp.appendFile('chunks', 'three')

const handle = await fsp.open('chunks', 'r+')
await show('handle', async () => [await handle.read(Buffer.alloc(3), 0, 3), await handle.write('O', 0)])
await show('rest', async () => [await handle.readFile('utf8'), (await handle.stat()).size])
await show('default buffer', async () => (await handle.read({ position: 0 })).bytesRead)
await handle.close()
await show('closed', async () => [handle.fd, await handle.close()])
await show('closed', () => handle.stat())
for await (const line of (await fsp.open('chunks')).readLines()) console.log(line)

await fsp.mkdir('d/x/y', { recursive: true })
await fsp.mkdir('d/z')
await fsp.writeFile('d/z/file', '')
await show('readdir', () => fsp.readdir('d', { recursive: true }))
const dir = await fsp.opendir('d')
const names = []
for await (const entry of dir) names.push(`${entry.parentPath} ${entry.name} ${entry.isDirectory()}`)
console.log(names.sort())
await show('dir closed', () => dir.read())
await show('opendir', () => fsp.opendir('missing'))
await show('rm', async () => [await fsp.rm('d', { recursive: true }), await fsp.readdir('.')])
