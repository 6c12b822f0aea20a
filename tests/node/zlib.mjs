import { Readable } from 'node:stream'
import { buffer, text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import zlib from 'node:zlib'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.message, { ...error })
  }
}

const sample = 'The quick brown fox. '.repeat(20_000)
const packed = zlib.gzipSync(sample)
const dictionary = Buffer.from('quick brown')

for (const [pack, unpack] of [
  ['gzip', 'gunzip'],
  ['deflate', 'inflate'],
  ['deflateRaw', 'inflateRaw'],
  ['gzip', 'unzip'],
  ['deflate', 'unzip'],
]) {
  await show(`${pack} ${unpack}`, async () => [
    `${zlib[`${unpack}Sync`](zlib[`${pack}Sync`](sample, { level: 1 }))}` === sample,
    `${await promisify(zlib[unpack])(await promisify(zlib[pack])(''))}`,
  ])
}
await show('known bytes', () => `${zlib.inflateSync(Buffer.from('eJzT0yMAAGTvBe8=', 'base64'))}`)
await show('stored', () => zlib.deflateSync('abc', { level: 0 }))
await show(
  'members',
  () => `${zlib.gunzipSync(Buffer.concat([zlib.gzipSync('a'), zlib.gzipSync('b'), Buffer.alloc(3)]))}`,
)
await show('cut short', () => zlib.gunzipSync(packed.subarray(0, 100)))
await show(
  'cut short, allowed',
  () => zlib.gunzipSync(packed.subarray(0, -8), { finishFlush: zlib.constants.Z_SYNC_FLUSH }).length,
)
await show('not gzip', () => zlib.gunzipSync('plain text'))
await show('too long', () => zlib.gunzipSync(packed, { maxOutputLength: 1000 }))
await show(
  'dictionary',
  () => `${zlib.inflateSync(zlib.deflateSync('quick', { dictionary }), { dictionary })}`,
)
await show('no dictionary', () => zlib.inflateSync(zlib.deflateSync('quick', { dictionary })))
await show('info', () => zlib.gunzipSync(packed, { info: true }).engine.bytesWritten === packed.length)
await show('bad level', () => zlib.gzipSync('', { level: 10 }))
await show('bad input', () => zlib.gzipSync(1))
await show('crc32', () => [zlib.crc32('hello'), zlib.crc32(Buffer.from('lo'), zlib.crc32('hel'))])

await show('streams', async () => {
  const source = Readable.from(sample.match(/.{1,5000}/g))
  return (await text(source.pipe(zlib.createGzip()).pipe(new zlib.Unzip()))) === sample
})
await show('stream cut short', () => buffer(zlib.createGunzip().end(packed.subarray(0, 100))))
await show('flush', async () => {
  const stream = zlib.createDeflate()
  stream.write('so far')
  await new Promise((resolve) => stream.flush(resolve))
  return `${zlib.inflateSync(stream.read(), { finishFlush: zlib.constants.Z_SYNC_FLUSH })}`
})
await show('web streams', () =>
  text(
    new Blob(['web'])
      .stream()
      .pipeThrough(new CompressionStream('gzip'))
      .pipeThrough(new DecompressionStream('gzip')),
  ),
)
