// Wrong usage, broken lists of servers and bad messages: each names its cause.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { test } from 'node:test'
import { Scratch } from '../common/scratch.ts'
import { connect, scriptedServer } from './connect.ts'
import { rawServer } from './raw.ts'

const BROKEN_FILES: [name: string, content: string | Uint8Array, cause: RegExp][] = [
  ['is empty', '', /EOF.*line 1/],
  ['is cut short', '{\r\n"mcpServers": {\r\n"a": {', /EOF.*line 3/],
  ['has a trailing comma', '{ "mcpServers": {}, }', /trailing comma at line 1/],
  ['has text after its end', '{ "mcpServers": {} } }', /trailing characters at line 1/],
  ['has no mcpServers', '{ "mcpservers": {} }', /missing field `mcpServers`/],
  ['has a list of them', '{ "mcpServers": [] }', /mcpServers: invalid type/],
  ['has a wrong field', '{ "mcpServers": { "a": { "command": "x", "args": "-v" } } }', /mcpServers\.a\.args/],
  ['is not text', Uint8Array.of(0x7b, 0xff, 0x7d), /UTF-8/],
]

function assertRefused(scratch: Scratch, args: string[], cause: RegExp): string {
  const { status, stdout, stderr } = scratch.cellar(['mcp', ...args])
  assert.match(stderr, cause)
  assert.deepEqual({ status, stdout }, { status: 2, stdout: '' })
  return stderr
}

for (const [name, content, cause] of BROKEN_FILES) {
  test(`a list of servers that ${name} is refused`, (t) => {
    const scratch = new Scratch(t)
    assert.match(
      assertRefused(scratch, ['--servers', scratch.write('list.json', content)], cause),
      /list\.json/,
    )
  })
}

test('a list of servers may have a BOM, CRLF and other settings', async (t) => {
  const scratch = new Scratch(t)
  const settings = { theme: 'dark', mcpServers: { 中: { ...scriptedServer('hello'), timeout: 60 } } }
  const text = `\ufeff${JSON.stringify(settings, null, 2).replaceAll('\n', '\r\n')}\r\n`
  const client = await connect(scratch, '--servers', scratch.write('servers.json', text))
  assert.equal(await client.run('(await tools.hello()).name'), 'hello')
})

test('wrong usage is refused', (t) => {
  const scratch = new Scratch(t)
  assertRefused(scratch, ['--servers', 'absent.json'], /absent\.json/)
  assertRefused(scratch, ['--cwd', 'absent'], /absent/)
  assertRefused(scratch, ['--access', 'all'], /workspace-write/)
  assertRefused(scratch, ['--session', ''], /--session/)
  assertRefused(scratch, ['--sesion', 'a'], /--session/)
})

test('wrong arguments are an error for the model, and an unknown tool is one of the protocol', async (t) => {
  const client = await connect(new Scratch(t))
  for (const [tool, input, cause] of [
    ['run_code', {}, /`code` must be a string/],
    ['run_code', { code: 1 }, /`code` must be a string/],
    ['edit_run_code', {}, /edits/],
    ['edit_run_code', { edits: [{ old_string: 'a' }] }, /new_string/],
    ['edit_run_code', { edits: [{ old_string: 'a', new_string: 'b' }] }, /no .*cell/],
    ['edit_file', { step: 'delete', path: 'a' }, /step/],
    ['edit_file', { step: 'read' }, /path/],
  ] as const) {
    const { isError, text } = await client.call(tool, input)
    assert.match(text, cause)
    assert.equal(isError, true)
  }
  await assert.rejects(client.call('run', {}), { code: -32602 })
  assert.equal(await client.run('1 + 1'), '2')
})

test('lines that are not MCP do not end the session', async (t) => {
  const { server, until, initialize, run } = rawServer(new Scratch(t))
  await initialize()
  run('before', 'const kept = 1')
  for (const line of ['', 'hello', '{"jsonrpc":', '[]', '{"id":1}', '\xff\xfe', '['.repeat(100_000)]) {
    server.stdin.write(`${line}\n`, 'latin1')
  }
  run('after', 'kept')
  assert.equal((await until(({ id }) => id === 'after')).result.content[0].text, '1')
})

test('a cell with a lone surrogate is answered', async (t) => {
  const client = await connect(new Scratch(t))
  assert.equal(await client.run('"\ud83d".length'), '1')
})

test('the server ends with its input, even in the middle of a cell', async (t) => {
  const { server, until, initialize, run } = rawServer(new Scratch(t))
  await initialize()
  run('endless', 'await new Promise((done) => setTimeout(done, 1e6))')
  await until(({ method }) => method === 'notifications/progress')
  server.stdin.end()
  assert.deepEqual(await once(server, 'exit'), [0, null])
})
