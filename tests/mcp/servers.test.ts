// `cellar mcp --servers`: other servers' tools, inside cells.
import assert from 'node:assert/strict'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { isRunning, runningProcesses } from '../common/processes.ts'
import { built, eventually, Scratch } from '../common/scratch.ts'
import { connectWith, failureOf, json, REFERENCE_SERVER, scriptedServer } from './connect.ts'

test("the reference server's tools give text, structured content and images", async (t) => {
  const client = await connectWith(new Scratch(t), { everything: REFERENCE_SERVER })
  assert.equal(await client.run('await tools.echo({ message: "中" })'), 'Echo: 中')
  const weather = 'Object.keys(await tools["get-structured-content"]({ location: "Chicago" }))'
  assert.deepEqual(await json(client, weather), ['temperature', 'conditions', 'humidity'])
  const { images } = await client.call('run_code', { code: 'void await tools["get-tiny-image"]()' })
  assert.deepEqual(
    images.map(({ data }) => atob(data).slice(1, 4)),
    ['PNG'],
  )
  assert.match(await failureOf(client, 'echo({ message: 1 })'), /^ToolCallError: .*expected string/)

  const { matches } = await json(client, 'await capabilities.search({ query: "get-sum" })')
  assert.equal(matches[0].contract.parameters.properties.a.type, 'number')
})

test('the description of run_code declares the types of the tools', async (t) => {
  const client = await connectWith(new Scratch(t), { everything: REFERENCE_SERVER })
  const description = await client.description()
  assert.match(description, /echo\b[^)]*message: string/)
  assert.match(description, /temperature: number/)
})

test('a client that cuts the description at 2,048 characters still shows every name', async (t) => {
  const client = await connectWith(new Scratch(t), {
    everything: REFERENCE_SERVER,
    absent: { command: 'no-such-program' },
  })
  const shown = (await client.description()).slice(0, 2048)
  const names: string[] = await json(client, 'Object.keys(tools)')
  const wanted = [...names, 'capabilities.search', 'absent is not available']
  assert.deepEqual(
    wanted.filter((text) => !shown.includes(text)),
    [],
  )
})

test('every page of a tool list is read, and names that clash are told apart', async (t) => {
  const client = await connectWith(new Scratch(t), {
    a: { ...scriptedServer('first', 'shared', 'last'), env: { GREETING: 'a' } },
    b: { ...scriptedServer('shared'), env: { GREETING: 'b' } },
  })
  assert.deepEqual(await json(client, 'Object.keys(tools)'), ['first', 'a__shared', 'last', 'b__shared'])
  assert.deepEqual(await json(client, 'await tools.b__shared({ list: [1] })'), {
    name: 'shared',
    args: { list: [1] },
    greeting: 'b',
  })
})

test('a tool that a server adds reaches later cells', async (t) => {
  const client = await connectWith(new Scratch(t), { scripted: scriptedServer('grow') })
  await client.run('await tools.grow()')
  await eventually('the tool is there', () => json(client, '"grown" in tools'))
  assert.equal(await client.run('(await tools.grown()).name'), 'grown')
})

test('a server that never answers does not keep the client waiting, and ends with Cellar', async (t) => {
  const scratch = new Scratch(t)
  const mute = scratch.write('mute.js', 'setTimeout(() => {}, 100_000)')
  const isMuteRunning = () => runningProcesses().some(({ command }) => command.includes(mute))
  const client = await connectWith(scratch, { mute: { command: process.execPath, args: [mute] } })
  await eventually('the server runs', isMuteRunning)
  await client.sdk.ping()
  await client.sdk.close()
  await eventually('the server has ended', () => !isMuteRunning())
})

test('a name that is made for a clash hides no other tool', async (t) => {
  const client = await connectWith(new Scratch(t), {
    a: scriptedServer('shared'),
    b: scriptedServer('shared', 'a__shared'),
  })
  const callAll = 'await Promise.all(Object.keys(tools).map(async (name) => (await tools[name]()).name))'
  assert.deepEqual((await json(client, callAll)).sort(), ['a__shared', 'shared', 'shared'])
})

test("a cell's result holds the first eight of its own images", async (t) => {
  const client = await connectWith(new Scratch(t), { scripted: scriptedServer('draw') })
  const labelsOf = async (code: string) =>
    (await client.call('run_code', { code })).images.map(({ data }) => atob(data)).join('')
  assert.equal(
    await labelsOf('for (let label = 0; label < 10; label++) await tools.draw({ label })'),
    '01234567',
  )
  assert.equal(await labelsOf('1'), '')
  const kinds = '(await tools.draw({ label: 1 })).map((block) => block.type)'
  assert.deepEqual(await json(client, kinds), ['text', 'image'])
})

test('half an emoji in a result does not lose the result', async (t) => {
  const client = await connectWith(new Scratch(t), { scripted: scriptedServer('truncate') })
  assert.equal(await client.run('await tools.truncate()'), 'cut \ufffd')
})

test('errors are thrown in the cell, and a stray line from a server is passed over', async (t) => {
  const client = await connectWith(new Scratch(t), { scripted: scriptedServer('refuse', 'crash', 'chatter') })
  assert.match(await failureOf(client, 'refuse()'), /^ToolCallError: .*not today/)
  assert.match(await failureOf(client, 'crash()'), /^ToolCallError: .*the handler broke/)
  assert.match(await failureOf(client, 'refuse([1])'), /^ToolCallError: .*must be an object/)
  assert.equal(await client.run('await tools.chatter()'), 'one\ntwo')
  assert.deepEqual(client.protocolErrors, [])
})

test('a server that dies fails its open calls, and the next call starts it again', async (t) => {
  const client = await connectWith(new Scratch(t), { scripted: scriptedServer('about', 'wait', 'die') })
  await client.run('const { pid } = await tools.about()')
  const both = '(await Promise.allSettled([tools.wait(), tools.die()])).map(({ reason }) => reason.message)'
  const [waiting, dying] = await json(client, both)
  for (const message of [waiting, dying]) assert.match(message, /the server scripted failed/)
  assert.equal(await client.run('(await tools.about()).pid === pid'), 'false')
})

test('a cancel reaches the server, and nothing of that call reaches the next cell', async (t) => {
  const client = await connectWith(new Scratch(t), { scripted: scriptedServer('about', 'wait', 'release') })
  const controller = new AbortController()
  const options = { signal: controller.signal, onprogress: () => controller.abort() }
  await assert.rejects(client.run('const kept = 1; await tools.wait()', options), /abort/i)
  const { text, images } = await client.call('run_code', {
    code: 'await tools.release(); const { started, cancelled } = await tools.about(); [kept, started, cancelled]',
  })
  assert.deepEqual({ text: text.split('\n').at(-1), images }, { text: '[1,1,1]', images: [] })
})

test('a function that calls tools works after a restart, and the servers end with Cellar', async (t) => {
  const scratch = new Scratch(t)
  const start = () => connectWith(scratch, { scripted: scriptedServer('about') }, '--session', 'notes')
  const first = await start()
  const closed = await json(first, 'const serverPid = async () => (await tools.about()).pid; serverPid()')
  await first.sdk.close()
  const second = await start()
  const killed = await json(second, 'serverPid()')
  assert.ok(isRunning(killed))
  process.kill(second.pid, 'SIGKILL')
  await eventually('both servers have ended', () => !isRunning(closed) && !isRunning(killed))
})

test('each entry gets its folder, and one that cannot start is left out with the reason', async (t) => {
  const scratch = new Scratch(t)
  const cwd = join(scratch.path, 'a folder')
  mkdirSync(cwd)
  const client = await connectWith(scratch, {
    scripted: { ...scriptedServer('about'), type: 'stdio', cwd },
    off: { ...scriptedServer('hidden'), disabled: true },
    absent: { command: 'no-such-program' },
    quits: { command: process.execPath, args: ['-e', ''] },
    remote: { url: 'https://mcp.invalid/' },
    cellar: { command: built('CELLAR_BINARY'), args: ['mcp', '--servers', 'servers.json'] },
  })
  assert.deepEqual(await json(client, '[Object.keys(tools), (await tools.about()).cwd]'), [['about'], cwd])
  const description = await client.description()
  assert.match(description, /absent is not available: cannot find no-such-program/)
  assert.match(description, /quits is not available/)
  assert.match(description, /remote is not available: it has no `command`/)
})
