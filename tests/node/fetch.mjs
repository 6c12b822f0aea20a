import { spawn } from 'node:child_process'
import { once } from 'node:events'

function serve() {
  const zlib = require('node:zlib')
  const server = require('node:http').createServer(async (request, response) => {
    const [, route, detail] = request.url.split('/')
    const { method, headers } = request
    const body = Buffer.concat(await request.toArray())
    if (route === 'redirect') response.writeHead(Number(detail), { location: '/echo' }).end()
    else if (route === 'elsewhere')
      response.writeHead(302, { location: `http://127.0.0.1:${other.address().port}/` }).end()
    else if (route === 'loop') response.writeHead(302, { location: '/loop' }).end()
    else if (route === 'status') response.writeHead(Number(detail), { 'set-cookie': ['a=1', 'b=2'] }).end()
    else if (route === 'mirror')
      response.writeHead(200, { 'content-type': headers['content-type'] }).end(body)
    else if (route === 'large') response.end(Buffer.alloc(8e6))
    else if (route === 'stall') response.write('part')
    else if (route === 'cut') response.write('part', () => setTimeout(() => response.destroy(), 50))
    else if (route === 'coded')
      response
        .writeHead(200, { 'content-encoding': detail.replace('Raw', '') })
        .end(zlib[`${detail}Sync`]('é'.repeat(99_999)))
    else
      response.end(
        JSON.stringify([
          method,
          `${body}`,
          headers['content-type'],
          headers['content-length'],
          headers['x-a'],
          headers.accept,
        ]),
      )
  })
  const other = require('node:http').createServer((request, response) =>
    response.end(`${request.headers.authorization}`),
  )
  other.listen(0, '127.0.0.1', () => server.listen(0, '127.0.0.1', () => console.log(server.address().port)))
  process.stdin.on('end', process.exit).resume()
}

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.message, error.cause?.code === 'ECONNREFUSED')
  }
}

const server = spawn(process.execPath, ['-e', `(${serve})()`])
const origin = `http://127.0.0.1:${Number(await once(server.stdout, 'data'))}`
const get = (path, init) => fetch(origin + path, init)
const json = async (path, init) => (await get(path, init)).json()
const head = (response) => [
  response.status,
  response.statusText,
  response.ok,
  response.redirected,
  response.url.replace(origin, ''),
]

await show('get', () =>
  json('/echo', {
    headers: [
      ['X-A', '1'],
      ['x-a', ' é '],
    ],
  }),
)
for (const body of [
  'é',
  Uint8Array.of(65),
  new URLSearchParams('a=b c'),
  new Blob(['b'], { type: 'a/b' }),
  undefined,
]) {
  await show('post', () => json('/echo', { method: 'post', body }))
}
await show(
  'streamed',
  async () => (await json('/echo', { method: 'PUT', body: new Blob(['s']).stream(), duplex: 'half' }))[1],
)
await show('form', async () => {
  const body = new FormData()
  body.append('a"', 'one\ntwo')
  body.append('file', new Blob(['é'], { type: 'text/x' }), 'f.txt')
  const form = await (await get('/mirror', { method: 'POST', body })).formData()
  return [
    [...form.keys()],
    form.get('a"'),
    form.get('file').name,
    form.get('file').type,
    await form.get('file').text(),
  ]
})
for (const status of [301, 303, 307])
  await show(`redirect ${status}`, () => json(`/redirect/${status}`, { method: 'POST', body: 'x' }))
for (const redirect of ['follow', 'manual', 'error'])
  await show(redirect, async () => head(await get('/redirect/302#f', { redirect })))
await show('credentials stay', async () =>
  (await get('/elsewhere', { headers: { authorization: 'secret' } })).text(),
)
await show('loop', () => get('/loop'))
await show('status', async () => {
  const [missing, empty] = await Promise.all([get('/status/404'), get('/status/204')])
  return [head(missing), missing.headers.getSetCookie(), empty.body, await empty.text()]
})
await show('immutable', async () => (await get('/echo', { method: 'HEAD' })).headers.set('a', 'b'))
for (const coding of ['gzip', 'deflate', 'deflateRaw'])
  await show(coding, async () => (await (await get(`/coded/${coding}`)).text()).length)
await show('large', async () => {
  let length = 0
  for await (const chunk of (await get('/large')).body) length += chunk.length
  return length
})
await show('read twice', async () => {
  const response = await get('/echo')
  console.log(await response.clone().text(), response.bodyUsed, await response.text(), response.bodyUsed)
  await response.text()
})
await show('cut', async () => (await get('/cut')).text())
await show('aborted', async () => (await get('/stall', { signal: AbortSignal.timeout(100) })).text())
await show('aborted before', () => get('/echo', { signal: AbortSignal.abort() }))
await show('data', async () => (await fetch('data:text/plain;base64,aGk=')).text())
await show('bad URL', () => fetch('/relative'))
await show('body with GET', () => get('/echo', { body: 'x' }))
await show('bad header', () => new Headers({ 'a b': '1' }))
await show('headers', () => [[...new Headers({ B: '1', a: '2' })], new Headers({ a: '1' })])
await show('request', async () => {
  const first = new Request(origin, { method: 'POST', body: 'x', redirect: 'manual' })
  const second = new Request(first)
  return [
    first.bodyUsed,
    second.redirect,
    [...second.headers],
    await second.clone().text(),
    await second.text(),
  ]
})
await show('made', async () => [
  await Response.json({ a: 1 }).blob(),
  Response.error().type,
  new Response(null, { status: 201 }),
])
server.stdin.end()
await once(server, 'close')
await show('refused', () => get('/echo'))
