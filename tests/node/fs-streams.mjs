import { once } from 'node:events'
import fs from 'node:fs'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

function trace(stream, names) {
  const seen = []
  for (const name of names) stream.on(name, () => seen.push(name))
  return new Promise((resolve) => stream.on('close', () => resolve(seen)))
}

console.log(fs.ReadStream.prototype instanceof Readable)

const writer = fs.createWriteStream('a')
const written = trace(writer, ['open', 'ready', 'finish'])
console.log(writer.pending, writer.path, writer instanceof fs.WriteStream)
writer.write('one 世界 ')
writer.write(Buffer.from('two '))
writer.end('three')
console.log(await written, writer.bytesWritten, writer.fd)

const reader = fs.createReadStream('a')
console.log(await trace(reader, ['open', 'ready', 'data', 'end']), reader.bytesRead)
await show('text', () => fs.createReadStream('a', { encoding: 'utf8', highWaterMark: 5 }).toArray())
await show('range', () => fs.createReadStream('a', { start: 1, end: 2 }).toArray())
await show('bad range', () => fs.createReadStream('a', { start: 2, end: 1 }))
await show('missing', () => fs.createReadStream('missing').toArray())
await show('folder', () => fs.createReadStream('.').toArray())
await show('unwritable', () => once(fs.createWriteStream('no/where'), 'open'))

await pipeline(Readable.from(['!', '?']), fs.createWriteStream('a', { flags: 'a' }))
await pipeline(Readable.from(['ONE']), fs.createWriteStream('a', { flags: 'r+', start: 0 }))
await show('appended', () => fs.readFileSync('a', 'utf8'))

const fd = fs.openSync('a')
await fs.createReadStream(null, { fd, autoClose: false }).toArray()
await show('still open', () => fs.closeSync(fd))

fs.writeFileSync('large', Buffer.alloc(200_000, 'xyz'))
await pipeline(fs.createReadStream('large'), fs.createWriteStream('copy'))
await show('copied', () => fs.readFileSync('copy').equals(fs.readFileSync('large')))
await show('chunks', () =>
  fs
    .createReadStream('large')
    .map((chunk) => chunk.length)
    .toArray(),
)

const piped = fs.createReadStream('a')
piped.pipe(process.stdout)
await once(piped, 'close')
console.log()

{
  const handle = await fs.promises.open('closed-early', 'w')
  handle.createWriteStream().end('123')
  await handle.close()
  console.log(fs.readFileSync('closed-early', 'utf8'))
}
