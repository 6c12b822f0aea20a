import stream, { Duplex, PassThrough, Readable, Transform, Writable } from 'node:stream'
import * as consumers from 'node:stream/consumers'
import { finished, pipeline } from 'node:stream/promises'
import web from 'node:stream/web'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

const upper = () =>
  new Transform({ transform: (chunk, _encoding, done) => done(null, `${chunk}`.toUpperCase()) })
const collector = (seen) =>
  new Writable({ write: (chunk, _encoding, done) => done(null, seen.push(`${chunk}`)) })

await show('module', () => [
  stream === stream.Stream,
  stream.getDefaultHighWaterMark(),
  web.ReadableStream === ReadableStream,
])
await show('pipeline', async () => {
  const seen = []
  await pipeline(
    Readable.from(['a', 'b']),
    upper(),
    async function* (source) {
      for await (const chunk of source) yield `${chunk}!`
    },
    collector(seen),
  )
  return seen.join('')
})
await show('failure', () =>
  pipeline(
    Readable.from(['a']),
    new Writable({ write: (_chunk, _encoding, done) => done(new Error('full')) }),
  ),
)
await show('aborted', () => pipeline(new PassThrough(), collector([]), { signal: AbortSignal.abort() }))
await show('premature', () => finished(new PassThrough().destroy()))
await show(
  'after end',
  () => new Promise((_, reject) => new PassThrough().on('error', reject).end().write('a')),
)
await show('chunk', () => collector([]).write(null))
await show('typed array', () => consumers.buffer(new PassThrough().end(new Uint16Array([1, 2]))))
await show('pressure', () => {
  const slow = new Writable({ highWaterMark: 3, write() {} })
  return [slow.write('ab'), slow.write('cd'), slow.writableLength, slow.writableNeedDrain]
})
await show('operators', () =>
  Readable.from([1, 2, 3, 4])
    .filter((n) => n > 1)
    .map(async (n) => n * 2)
    .take(2)
    .toArray(),
)
await show('compose', () => consumers.text(stream.compose(upper(), new PassThrough()).end('composed')))
await show('consumers', async () => [
  await consumers.json(Readable.from(['{"a"', Buffer.from(':1}')])),
  await consumers.buffer(Readable.from(['a'])),
])
await show('pair', () => {
  const [left, right] = stream.duplexPair()
  left.end('across')
  return consumers.text(right)
})
await show('dispose', async () => {
  const source = new PassThrough()
  const sink = collector([])
  await source[Symbol.asyncDispose]()
  await sink[Symbol.asyncDispose]()
  return [source.destroyed, sink.destroyed]
})

const words = (...chunks) => ReadableStream.from(chunks)
console.log(words())
await show('web', () =>
  consumers.text(
    words('a\ud83d', '\ude00').pipeThrough(new TextEncoderStream()).pipeThrough(new TextDecoderStream()),
  ),
)
await show('tee', () => Promise.all(words('a', 'b').tee().map(consumers.text)))
await show('web failure', () =>
  words(1).pipeTo(new WritableStream({ write: () => Promise.reject(new Error('refused')) })),
)
await show('fromWeb', () => consumers.text(Readable.fromWeb(words('a', 'b'))))
await show('toWeb', () => consumers.text(Readable.toWeb(Readable.from(['a', 'b']).pipe(upper()))))
await show('writable toWeb', async () => {
  const seen = []
  await words('a', 'b').pipeTo(Writable.toWeb(collector(seen)))
  return seen
})
await show('duplex', () => consumers.text(Duplex.fromWeb(new TransformStream()).end('through')))
await show('mixed pipeline', async () => {
  const seen = []
  await pipeline(
    words('a'),
    upper(),
    new TextDecoderStream(),
    new WritableStream({ write: (chunk) => seen.push(chunk) }),
  )
  return seen
})
await show('web source', async () => {
  const seen = []
  await pipeline(words('a'), collector(seen))
  return seen
})
await show('web finished', () => {
  const source = words('a')
  return Promise.all([finished(source), consumers.text(source)])
})
await show('web aborted', () => finished(stream.addAbortSignal(AbortSignal.abort(), new ReadableStream())))
await show('web state', async () => {
  const source = words('a')
  const before = [stream.isDisturbed(source), stream.isReadable(source)]
  await consumers.text(source)
  return [before, stream.isDisturbed(source), stream.isReadable(source), stream.isErrored(source)]
})
await show('web from', () => consumers.text(Duplex.from(words('a', 'b'))))
await show('to stdout', () => pipeline(Readable.from(['printed\n']), process.stdout, { end: false }))
