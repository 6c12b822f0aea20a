// The plugin's HTTP route on the real DSH: the editor's operations, and the guard before all of them.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer, type IncomingMessage, type RequestListener, request } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { type TestContext, test } from 'node:test'
import { parse } from 'yaml'
import { ROUTE } from '../../dsh-plugin/src/route/http.ts'
import { COUNTER } from './rig/globals.ts'
import { NewerHost } from './rig/newer-host.ts'
import { webSuite } from './rig/suite.ts'

const { home, web } = await webSuite()

interface Sending {
  url?: string
  method?: string
  /** `undefined` removes a header. Whatever `host` says, the request goes to `url`. */
  headers?: Record<string, string | undefined>
}

async function send(body: object | string, { url = web.url, method = 'POST', headers }: Sending = {}) {
  const bytes = Buffer.isBuffer(body) || typeof body === 'string' ? body : JSON.stringify(body)
  const all = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(bytes), ...headers }
  const present = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined))
  const sent = request(url + ROUTE, { method, headers: present, agent: false }).end(bytes)
  const [response] = (await once(sent, 'response')) as [IncomingMessage]
  assert.equal(response.headers['access-control-allow-origin'], undefined)
  return { status: response.statusCode, ...JSON.parse(await text(response)) }
}

test('each operation answers under its own key, and invalid content is still a 200', async () => {
  const path = join(home.project, 'page.js')
  const refused = await send({ op: 'code.write', path, content: 'let a = )' })
  assert.deepEqual([refused.status, refused.ok, refused.write.written], [200, true, false])
  assert.ok(!existsSync(path))

  assert.equal((await send({ op: 'code.write', path, content: 'let a = "é"' })).write.written, true)
  assert.equal((await send({ op: 'code.patch', path, find: 'é', replace: '字' })).patch.replaced, 1)
  const { file } = await send({ op: 'code.read', path })
  assert.deepEqual([file.file, file.kind, file.content], [path, 'js', 'let a = "字"'])
  const { validation } = await send({ op: 'code.validate', path, content: '\n  )' })
  assert.deepEqual([validation.ok, validation.errors[0].line, validation.errors[0].column], [false, 2, 3])
  assert.equal((await send({ op: 'code.revert', path })).reverted.file, path)
  assert.equal(readFileSync(path, 'utf8'), 'let a = "é"')

  const stale = await send({ op: 'code.write', path, content: '', version: file.version })
  assert.deepEqual([stale.status, stale.ok], [500, false])
  assert.match(stale.error, /changed/)
})

test('a failure has its status and says what is wrong', async () => {
  const { id } = await web.newSession()
  const cases: [object | string, number, RegExp][] = [
    [{ op: 'constructor' }, 400, /op must be one of/],
    [{}, 400, /op must be one of/],
    ['{"op":', 400, /not JSON/],
    [Buffer.from('{"op":"code.read","path":"\xe9"}', 'latin1'), 400, /UTF-8/],
    ['[]', 400, /JSON object/],
    [{ op: 'code.read' }, 400, /path/],
    [{ op: 'code.write', path: 'a.js', content: 7 }, 400, /string/],
    [{ op: 'code.read', path: 'a.js', sessionId: 'none' }, 400, /cannot open the session "none"/],
    [{ op: 'session.status' }, 400, /sessionId must be a string/],
    [{ op: 'session.choose', sessionId: id, choice: 'always' }, 400, /choice must be use, skip or default/],
    [{ op: 'session.choose', sessionId: id, choice: 'use' }, 400, /no global binding/],
    [{ op: 'repl.undo', sessionId: id, cells: 0 }, 400, /cells must be an integer from 1/],
    [{ op: 'repl.inspect', sessionId: id, name: 'a', path: ['b'] }, 400, /path/],
    [{ op: 'globals.save', entry: { name: 'a', source: 7 } }, 400, /source/],
    [{ op: 'drafts.discard', sessionId: id, requestId: 'b' }, 409, /no such draft/],
    [{ op: 'code.read', path: 'absent.js' }, 500, /absent\.js/],
  ]
  for (const [body, status, reason] of cases) {
    const reply = await send(body)
    assert.deepEqual([reply.status, reply.ok], [status, false], reply.error)
    assert.match(reply.error, reason)
  }
})

test("a session's folder and permission mode apply, whatever the body asks for", async () => {
  const session = await web.newSession()
  const write = { op: 'code.write', sessionId: session.id, path: 'of-session.txt' }
  await send({ ...write, content: 'kept' })
  await session.command('/permission read-only')
  const denied = await send({ ...write, content: 'lost', access: 'danger-full-access' })
  assert.match(denied.error, /read-only/)
  assert.equal(readFileSync(join(home.project, write.path), 'utf8'), 'kept')
})

test('without full access, no path leads out of the workspace', async () => {
  const session = await web.newSession()
  const outside = join(home.root, 'project-secrets.txt')
  writeFileSync(outside, 'secret')
  symlinkSync(home.root, join(home.project, 'link'))
  assert.equal((await session.op('code.read', { path: outside })).file.content, 'secret')

  await session.command('/permission workspace-write')
  for (const path of [outside, '../project-secrets.txt', 'link/project-secrets.txt', 'link/temp/new/a.txt']) {
    for (const op of ['code.read', 'code.validate', 'code.write', 'code.patch', 'code.revert']) {
      const { status, error } = await send({ op, sessionId: session.id, path })
      assert.deepEqual(
        [status, error],
        [403, `${path} is outside the workspace, which only full access may leave`],
      )
    }
  }
  for (const path of ['..dots.txt', 'link/project/new/a.txt']) {
    await session.op('code.write', { path, content: 'inside' })
    assert.equal(readFileSync(join(home.project, path), 'utf8'), 'inside')
  }
})

test("a REPL in the store that is not one of DSH's sessions is neither shown nor changed", async () => {
  await home.runCellar('run', '--session', 'by-hand', '-e', 'const own = 1')
  for (const op of ['repl.bindings', 'repl.history', 'repl.undo', 'session.withdraw']) {
    const { status, error } = await send({ op, sessionId: 'by-hand' })
    assert.equal(status, 400, op)
    assert.match(error, /cannot open the session "by-hand"/)
  }
})

test('a session that has not been opened since a restart still has its folder and mode', async () => {
  const session = await web.newSession()
  await session.command('/permission read-only')
  await session.play('1')
  await web.restart()
  writeFileSync(join(home.project, 'cold.txt'), 'kept')
  assert.equal((await session.op('code.read', { path: 'cold.txt' })).file.content, 'kept')
  await assert.rejects(session.op('code.write', { path: 'cold.txt', content: '' }), /read-only/)
})

test('each setting turns off its own operations, and the settings always answer', async (t) => {
  const { id } = await web.newSession()
  const bodies = [
    { op: 'code.validate', path: 'a.js', content: '' },
    { op: 'globals.list' },
    { op: 'repl.history', sessionId: id },
    { op: 'session.status', sessionId: id },
    { op: 'settings.get' },
  ]
  const statusesWithout = async (key: string) => {
    await web.configure(t, { editorEnabled: true, userBindingsEnabled: true, [key]: false })
    return Promise.all(bodies.map(async (body) => (await send(body)).status))
  }
  assert.deepEqual(await statusesWithout('editorEnabled'), [403, 200, 200, 200, 200])
  assert.deepEqual(await statusesWithout('userBindingsEnabled'), [200, 403, 200, 200, 200])
  assert.deepEqual(await statusesWithout('enabled'), [403, 403, 403, 200, 200])
})

test('settings are saved whole or not at all, and null brings back a default', async () => {
  const saved = () => parse(readFileSync(join(home.path, 'settings.yaml'), 'utf8')).cellar
  const { values, maxima } = await web.op('settings.update', {
    patch: { computeMs: 7, replViewEnabled: false },
  })
  assert.deepEqual([values.computeMs, values.replViewEnabled, maxima.maxMemoryMb], [7, false, 4096])
  assert.deepEqual(saved(), { computeMs: 7, replViewEnabled: false })

  for (const bad of [{ maxMemoryMb: 4097 }, { computeMS: null }]) {
    const { status, error } = await send({ op: 'settings.update', patch: { computeMs: 8, ...bad } })
    assert.deepEqual([status, error.split(' ')[0]], [400, ...Object.keys(bad)])
  }
  assert.equal((await (await web.newSession()).op('session.status')).settings.computeMs, 7)

  const reset = await web.op('settings.update', { patch: { computeMs: null, replViewEnabled: null } })
  assert.deepEqual([reset.values, saved()], [reset.defaults, {}])
})

test('every operation refuses foreign hosts and origins, other methods and types, and large bodies', async () => {
  // The list comes from the route, so a new operation is covered without a change here.
  const ops: string[] = (await send({})).error.replace('op must be one of ', '').split(', ')
  assert.ok(ops.includes('code.write'))
  const { host, port } = new URL(web.url)
  const foreignHosts = [
    `site.test:${port}`,
    `127.0.0.1.site.test:${port}`,
    `localhost.site.test:${port}`,
    `notlocalhost:${port}`,
    `127a0b0c1:${port}`,
    `${host}@site.test`,
  ]
  const foreignOrigins = [
    ...foreignHosts.map((name) => `http://${name}`),
    `http://${host}.site.test`,
    `http://${host}0`,
    `http://site.test/${host}`,
    `http://site.test@${host}`,
    `http://localhost:${port}`,
    `http://127.0.0.1:${Number(port) + 1}`,
    'http://127.0.0.1',
    `ftp://${host}`,
    'null',
    '',
  ]
  const types = ['text/plain', 'text/plain; application/json', 'application/jsonp', 'multipart/form-data']
  const refusals: [number, Sending, { padding?: string }?][] = [
    ...foreignHosts.flatMap((host): [number, Sending][] => [
      [403, { headers: { host } }],
      [403, { headers: { host, origin: `http://${host}` } }],
    ]),
    ...foreignOrigins.map((origin): [number, Sending] => [403, { headers: { origin } }]),
    [403, { headers: { 'sec-fetch-site': 'cross-site' } }],
    [403, { headers: { 'sec-fetch-site': 'same-site' } }],
    ...['GET', 'PUT', 'DELETE', 'OPTIONS'].map((method): [number, Sending] => [405, { method }]),
    ...[...types, undefined].map((type): [number, Sending] => [415, { headers: { 'content-type': type } }]),
    [413, {}, { padding: 'x'.repeat(1_000_000) }],
    [
      413,
      { headers: { 'content-length': undefined, 'transfer-encoding': 'chunked' } },
      { padding: 'é'.repeat(500_000) },
    ],
  ]

  const path = join(home.project, 'guarded.txt')
  writeFileSync(path, 'first')
  await send({ op: 'code.write', path, content: 'secret' })
  for (const op of ops) {
    for (const [expected, sending, { padding = '' } = {}] of refusals) {
      const more = { padding: padding.repeat(op === 'console.run' ? 8 : 1) }
      const body = { op, path, content: 'lost', find: 'secret', replace: 'lost', ...more }
      const { status, ok, error, ...rest } = await send(body, sending)
      assert.deepEqual(
        [status, ok, rest],
        [expected, false, {}],
        `${op} ${JSON.stringify(sending)}: ${error}`,
      )
    }
  }
  assert.equal(readFileSync(path, 'utf8'), 'secret')

  for (const name of [host, `localhost:${port}`, `[::1]:${port}`]) {
    const headers = { host: name, origin: `http://${name}`, 'sec-fetch-site': 'same-origin' }
    assert.equal((await send({ op: 'code.read', path }, { headers })).file.content, 'secret')
  }
})

/** The route in a stand-in for newer DSH, whose login wants the cookie `login=yes`. */
async function newerSite(t: TestContext) {
  const host = await NewerHost.create(t)
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close())
  host.ctx.provide('webServer', {
    register({ handler }: { handler: RequestListener }) {
      server.on('request', handler)
      return () => server.off('request', handler)
    },
  })
  host.ctx.provide('connection', {
    cookie: 'login=yes',
    requestRejection({ headers }: IncomingMessage) {
      return headers.cookie === this.cookie ? undefined : 401
    },
  })
  await host.load()
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { host, url, sendLoggedIn: (body: object) => send(body, { url, headers: { cookie: 'login=yes' } }) }
}

test("where DSH opens a stored log by a handle, the session's folder and last mode are read from it", async (t) => {
  const { host, sendLoggedIn } = await newerSite(t)
  const events = ['danger-full-access', 'read-only'].map((mode) => ({ type: 'sandbox/mode', data: { mode } }))
  const read = t.mock.fn(async () => ({ events }))
  const close = t.mock.fn(async () => {})
  host.storedLogs.set('cold', { header: { cwd: host.home }, read, close })
  writeFileSync(join(host.home, 'a.txt'), 'kept')
  const step = { sessionId: 'cold', path: 'a.txt' }
  assert.equal((await sendLoggedIn({ ...step, op: 'code.read' })).file.content, 'kept')
  assert.match((await sendLoggedIn({ ...step, op: 'code.write', content: '' })).error, /read-only/)
  assert.equal(close.mock.callCount(), read.mock.callCount())
})

test('where DSH wants startSeq and endSeq, Withdraw replaces a message by those', async (t) => {
  const { host, sendLoggedIn } = await newerSite(t)
  const agent = host.agent('a')
  const step = () =>
    host.waterfall<{ messages: object[] }>(
      'agent/pre-step',
      { agent, step: 2, signal: t.signal },
      async () => ({
        kind: 'enter',
        messages: [],
      }),
    )
  await sendLoggedIn({ op: 'globals.save', entry: { ...COUNTER, enabled: true } })
  const { messages } = await step()
  agent.log.push(...messages.map((data) => ({ type: 'user/message', seq: 0, data })))
  const replaced: object[] = []
  Object.assign(agent.session, {
    deriveMessages: () => messages,
    append(_type: string, message: object, { surfaceOp }: { surfaceOp: object }) {
      if ('start' in surfaceOp) throw new Error('invalid replace surfaceOp')
      replaced.push(surfaceOp)
      messages[0] = message
    },
  })
  await sendLoggedIn({ op: 'session.withdraw', sessionId: 'a' })
  assert.deepEqual((await step()).messages, [])
  assert.deepEqual(replaced, [{ op: 'replace', startSeq: 0, endSeq: 0 }])
})

test('where DSH has a login, it judges the host and the cookie, and the origin is still checked', async (t) => {
  const { url } = await newerSite(t)
  const statusWith = async (headers: Sending['headers']) =>
    (await send({ op: 'code.validate', path: 'a.js', content: '' }, { url, headers })).status
  assert.equal(await statusWith({}), 401)
  assert.equal(await statusWith({ cookie: 'login=yes', host: 'dsh.test', origin: 'https://dsh.test' }), 200)
  assert.equal(await statusWith({ cookie: 'login=yes', origin: 'https://dsh.test' }), 403)
})
