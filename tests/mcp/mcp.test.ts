// `cellar mcp`, driven by the official SDK's client, with the reference server behind it.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type TestContext, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'

const binary = process.env.CELLAR_BINARY ?? assert.fail('set CELLAR_BINARY')
const nodeServer = (specifier: string) => ({
  command: process.execPath,
  args: [fileURLToPath(import.meta.resolve(specifier))],
})

function folderFor(t: TestContext) {
  const folder = mkdtempSync(join(tmpdir(), 'cellar-mcp-'))
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

async function connect(t: TestContext, folder: string, ...args: string[]) {
  const client = new Client({ name: 'test', version: '1' })
  const env = { CELLAR_HOME: join(folder, 'home'), PATH: process.env.PATH ?? '' }
  await client.connect(
    new StdioClientTransport({ command: binary, args: ['mcp', ...args], cwd: folder, env, stderr: 'ignore' }),
  )
  t.after(() => client.close())
  const call = async (name: string, input: object, options = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: { ...input } }, undefined, options)
    return { text: content[0].text, isError, kinds: content.map((block) => block.type) }
  }
  return { client, call, run: async (code: string) => (await call('run_code', { code })).text }
}

test('a named session keeps its closures across a restart, and cells can be edited', async (t) => {
  const folder = folderFor(t)
  const first = await connect(t, folder, '--session', 'notes')
  assert.equal(await first.run('let n = 0; const next = () => ++n; console.log("a"); [next()]'), 'a\n[1]')
  await first.client.close()
  const { call, run } = await connect(t, folder, '--session', 'notes')
  assert.equal((await call('run_code', { code: 'nxt()' })).isError, true)
  assert.equal(
    (await call('edit_run_code', { edits: [{ old_string: 'nxt', new_string: 'next' }] })).text,
    '2',
  )
  assert.match((await call('run_code', {})).text, /`code` must be a string/)
  assert.equal(await run('void require("fs").writeSync(1, "not protocol\\n")'), 'not protocol')
})

test('progress is reported, and a cancel stops only its cell', async (t) => {
  const { call, run } = await connect(t, folderFor(t))
  await run('const kept = 1')
  const controller = new AbortController()
  const options = { signal: controller.signal, onprogress: () => controller.abort() }
  await assert.rejects(call('run_code', { code: 'for (;;);' }, options), /abort/i)
  assert.equal(await run('kept'), '1')
})

test('the editor checks syntax, and a call cannot widen its access', async (t) => {
  const folder = folderFor(t)
  const { call } = await connect(t, folder)
  const refused = await call('edit_file', { step: 'write', path: 'a.ts', content: 'let a; let a' })
  assert.deepEqual([refused.isError, refused.text.slice(0, 10)], [true, 'a.ts:1:12:'])
  await call('edit_file', { step: 'write', path: 'a.ts', content: 'let a' })
  assert.equal(readFileSync(join(folder, 'a.ts'), 'utf8'), 'let a')
  const reader = await connect(t, folder, '--access', 'read-only')
  const widened = { step: 'write', path: 'a.ts', content: '', access: 'danger-full-access' }
  assert.match((await reader.call('edit_file', widened)).text, /read-only/)
})

test("other servers' tools are called from cells", async (t) => {
  const folder = folderFor(t)
  const mcpServers = {
    everything: nodeServer('@modelcontextprotocol/server-everything/dist/index.js'),
    paged: nodeServer('./paged-server.ts'),
    absent: { command: 'no-such-program' },
    cellar: { command: binary, args: ['mcp', '--servers', 'servers.json'] },
  }
  writeFileSync(join(folder, 'servers.json'), `\ufeff${JSON.stringify({ mcpServers })}`)
  const { client, call, run } = await connect(t, folder, '--servers', 'servers.json')
  const [{ description }] = (await client.listTools()).tools
  assert.match(description, /everything__echo.*paged__echo, refuse, die\..*absent is not available/)
  assert.equal(await run('await tools.everything__echo({ message: "中" })'), 'Echo: 中')
  assert.equal(await run('(await tools.paged__echo({ a: [1] })).a[0]'), '1')
  assert.match(await run('await capabilities.search({ query: "get-sum" })'), /"a":\{"type":"number"/)
  assert.deepEqual((await call('run_code', { code: 'void await tools["get-tiny-image"]({})' })).kinds, [
    'text',
    'image',
  ])
  const failure = (name: string) =>
    run(`await tools.${name}({}).catch(error => error.name + ': ' + error.message)`)
  assert.match(await failure('refuse'), /^ToolCallError: .*not today/)
  assert.match(await failure('die'), /the server paged failed/)
  assert.equal(await run('(await tools.paged__echo({ a: 2 })).a'), '2')
})

test('a broken list of servers names its cause', (t) => {
  const file = join(folderFor(t), 'servers.json')
  writeFileSync(file, '{ "mcpServers": { "a": { "command": "x", "args": "-v" } } }')
  const { status, stdout, stderr } = spawnSync(binary, ['mcp', '--servers', file], { encoding: 'utf8' })
  assert.deepEqual([status, stdout], [2, ''])
  assert.match(stderr, /mcpServers\.a\.args: invalid type/)
})
