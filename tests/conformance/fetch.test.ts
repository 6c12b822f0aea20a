// `fetch` over HTTPS and through proxies, with servers of the test's own.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type RequestListener, request, type Server } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { type AddressInfo, connect } from 'node:net'
import { pipeline } from 'node:stream'
import { type TestContext, test } from 'node:test'
import { promisify } from 'node:util'
import { built, PATIENCE_MS, Scratch } from '../common/scratch.ts'
import { makeIdentity } from './certificate.ts'

type Variables = Record<string, string>

/** The test's servers are on this machine, which no proxy is otherwise asked for. */
const EVEN_LOOPBACK = '<-loopback>'

const authority = makeIdentity('Test authority')

async function listen(scratch: Scratch, server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  scratch.defer(async () => server.close().closeAllConnections())
  return (server.address() as AddressInfo).port
}

async function setUp(t: TestContext, certifiedHost = 'localhost') {
  const scratch = new Scratch(t)
  /** Each request that a proxy took: the proxy's name, and any credentials. */
  const proxied: string[] = []

  const answer: RequestListener = async (incoming, response) => {
    const { url, method, headers } = incoming
    if (url === '/secure') response.writeHead(307, { location: secure }).end()
    else
      response.end(
        `${method} ${Buffer.concat(await incoming.toArray())}${headers['proxy-authorization'] ?? ''}`,
      )
  }
  const { cert, privateKey } = makeIdentity(certifiedHost, authority)
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' })
  const plain = `http://localhost:${await listen(scratch, createServer(answer))}`
  const secure = `https://localhost:${await listen(scratch, createSecureServer({ cert, key }, answer))}`

  /** It tunnels HTTPS, and passes on plain requests. Either way it reaches only this machine. */
  async function startProxy(name: string, refuses = false): Promise<string> {
    const note = ({ headers }: IncomingMessage) =>
      proxied.push(`${name} ${atob(headers['proxy-authorization']?.slice('Basic '.length) ?? '')}`.trim())
    const proxy = createServer((incoming, response) => {
      note(incoming)
      if (refuses) return void response.writeHead(407).end('refused')
      const { port, pathname: path } = new URL(incoming.url ?? '')
      const onward = request(
        { host: '127.0.0.1', port, path, method: incoming.method, agent: false },
        (reply) => reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
      )
      incoming.pipe(onward)
    })
    proxy.on('connect', (incoming, client) => {
      note(incoming)
      if (refuses) return void client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
      client.write('HTTP/1.1 200 OK\r\n\r\n')
      pipeline(client, connect(Number(incoming.url?.split(':').at(-1)), '127.0.0.1'), client, () => {})
    })
    return `127.0.0.1:${await listen(scratch, proxy)}`
  }

  const trusted = { NODE_EXTRA_CA_CERTS: scratch.write('authority.pem', authority.cert) }

  /** The body of each answer, or the code of its failure, and then the proxies that were used. */
  async function post(urls: string[], variables: Variables, prelude = ''): Promise<string[]> {
    const code = `${prelude}
      const bodies = []
      for (const url of ${JSON.stringify(urls)}) {
        const response = fetch(url, { method: 'POST', body: 'é' })
        bodies.push(await response.then((answer) => answer.text(), (error) => error.cause.code))
      }
      bodies`
    const inherited = Object.entries(scratch.env).filter(([name]) => !/proxy|cert/i.test(name))
    const options = {
      env: { ...Object.fromEntries(inherited), NO_PROXY: EVEN_LOOPBACK, ...variables },
      timeout: PATIENCE_MS,
    }
    const { stdout } = await promisify(execFile)(built('CELLAR_BINARY'), ['run', '-e', code], options)
    return [...JSON.parse(stdout), ...proxied.splice(0)]
  }
  return { plain, secure, trusted, startProxy, post }
}

const OK = 'POST é'

test('HTTPS needs an authority that the system or NODE_EXTRA_CA_CERTS trusts', async (t) => {
  const { plain, secure, trusted, post } = await setUp(t)
  assert.deepEqual(await post([secure, `${plain}/secure`], trusted), [OK, OK])
  assert.deepEqual(await post([secure], {}), ['UNABLE_TO_VERIFY_LEAF_SIGNATURE'])
  if (process.platform === 'linux') {
    assert.deepEqual(await post([secure], { SSL_CERT_FILE: trusted.NODE_EXTRA_CA_CERTS }), [OK])
  }
})

test('a certificate for another host is refused', async (t) => {
  const { secure, trusted, post } = await setUp(t, 'other.test')
  assert.deepEqual(await post([secure], trusted), ['ERR_TLS_CERT_ALTNAME_INVALID'])
})

test('each scheme has its own proxy, by a variable in either case', async (t) => {
  const { plain, secure, trusted, startProxy, post } = await setUp(t)
  const [a, b] = [`http://${await startProxy('a')}`, `http://${await startProxy('b')}`]
  const cases: [Variables, string[]][] = [
    [{ HTTP_PROXY: a, HTTPS_PROXY: b }, ['a', 'b']],
    [{ http_proxy: a, https_proxy: b }, ['a', 'b']],
    [{ HTTPS_PROXY: b }, ['b']],
    [{ HTTP_PROXY: a }, ['a', 'a']],
    [{ ALL_PROXY: a, HTTPS_PROXY: b }, ['a', 'b']],
    [{ HTTP_PROXY: a.slice('http://'.length), HTTPS_PROXY: '' }, ['a', 'a']],
  ]
  if (process.platform !== 'win32') cases.push([{ HTTP_PROXY: a, http_proxy: b }, ['b', 'b']])
  for (const [variables, taken] of cases) {
    const outcome = await post([plain, secure], { ...trusted, ...variables })
    assert.deepEqual(outcome, [OK, OK, ...taken], JSON.stringify(variables))
  }
  const both = { ...trusted, HTTP_PROXY: a, HTTPS_PROXY: b }
  assert.deepEqual(await post([`${plain}/secure`], both), [OK, 'a', 'b'])
  assert.deepEqual(await post([plain], {}, `process.env.HTTP_PROXY = '${b}'`), [OK, 'b'])
  assert.deepEqual(await post([plain], both, 'delete process.env.HTTP_PROXY'), [OK])
})

test('a request for this machine takes no proxy', async (t) => {
  const { plain, secure, trusted, startProxy, post } = await setUp(t)
  const variables = { ...trusted, HTTP_PROXY: await startProxy('proxy'), NO_PROXY: '' }
  assert.deepEqual(await post([plain, plain.replace('localhost', '127.0.0.1'), secure], variables), [
    OK,
    OK,
    OK,
  ])
})

test('NO_PROXY exempts hosts, single ports and ranges', async (t) => {
  const { plain, startProxy, post } = await setUp(t)
  const HTTP_PROXY = await startProxy('proxy')
  const { port } = new URL(plain)
  const numeric = `http://127.0.0.1:${port}`
  const isExempt = async (url: string, list: string, name = 'NO_PROXY') => {
    const [body, proxy] = await post([url], { HTTP_PROXY, [name]: `${EVEN_LOOPBACK},${list}` })
    assert.equal(body, OK)
    return proxy === undefined
  }
  for (const list of ['*', 'localhost', 'other.test, .LOCALHOST', `other.test localhost:${port}`]) {
    assert.ok(await isExempt(plain, list), list)
  }
  assert.ok(await isExempt(plain, 'localhost', 'no_proxy'))
  for (const list of ['host', 'localhost:1', 'a.localhost', ','])
    assert.ok(!(await isExempt(plain, list)), list)
  for (const list of ['127.0.0.0/8', '127.0.0.1/32']) assert.ok(await isExempt(numeric, list), list)
  for (const list of ['127.0.1.0/24', '127.0.0.0/']) assert.ok(!(await isExempt(numeric, list)), list)
})

test('only the proxy gets its credentials', async (t) => {
  const { plain, secure, trusted, startProxy, post } = await setUp(t)
  const HTTP_PROXY = `http://me:p%40ss@${await startProxy('proxy')}`
  const outcome = await post([plain, secure], { ...trusted, HTTP_PROXY })
  assert.deepEqual(outcome, [OK, OK, 'proxy me:p@ss', 'proxy me:p@ss'])
})

test('a request never goes around a proxy that refuses or is not valid', async (t) => {
  const { plain, secure, trusted, startProxy, post } = await setUp(t)
  const HTTP_PROXY = await startProxy('proxy', true)
  assert.deepEqual(await post([plain, secure], { ...trusted, HTTP_PROXY }), [
    'refused',
    'EPROTO',
    'proxy',
    'proxy',
  ])
  assert.deepEqual(await post([plain], { HTTP_PROXY: `gopher://${HTTP_PROXY}` }), ['EPROTO'])
})

test('a body that nothing can read any more gives up its connection, and one that is kept does not', async (t) => {
  const scratch = new Scratch(t)
  const size = 32 << 20
  const large = Buffer.alloc(size)
  let closed = 0
  const server = createServer((incoming, response) => {
    if (incoming.url === '/closed') return void response.end(`${closed}`)
    incoming.socket.once('close', () => closed++)
    response.end(large)
  })
  const code = `const origin = 'http://127.0.0.1:${await listen(scratch, server)}'
    const kept = (await fetch(origin)).body
    let closed = 0
    for (let n = 0; n < 500 && closed === 0; n++) {
      await fetch(origin)
      closed = await (await fetch(origin + '/closed')).json()
    }
    [closed > 0, (await new Response(kept).bytes()).length]`
  assert.deepEqual((await scratch.serve().run({ session: 'one', code })).value, [true, size])
})
