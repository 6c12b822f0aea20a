// How the entries of `--servers` are started and ended.
import assert from 'node:assert/strict'
import { chmodSync, existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { isRunning } from '../common/processes.ts'
import { eventually, Scratch } from '../common/scratch.ts'
import { connect, connectUnder, connectWith, json, scriptedServer, serversOption } from './connect.ts'

/** A shell script that has the server as its child, as `npx` does. Gives its path. */
function writeWrapper(scratch: Scratch, name: string, tools: string[]): string {
  const { command, args } = scriptedServer(...tools)
  const line = [command, ...args].map((word) => `'${word}'`).join(' ')
  const path = scratch.write(name, `#!/bin/sh\n${line}\nexit\n`)
  chmodSync(path, 0o755)
  return path
}

for (const ending of ['close', 'SIGTERM', 'SIGKILL'] as const) {
  test(`after ${ending}, a wrapped server that lingers gets SIGTERM and is then killed`, async (t) => {
    const scratch = new Scratch(t)
    const note = join(scratch.path, 'terminated')
    const client = await connectWith(scratch, {
      wrapped: { command: writeWrapper(scratch, 'run', ['linger']) },
    })
    const { pid } = await json(client, `await tools.linger(${JSON.stringify({ note })})`)
    if (ending === 'close') await client.sdk.close()
    else process.kill(client.pid, ending)
    await eventually('the server has ended', () => !isRunning(pid))
    assert.ok(existsSync(note))
  })
}

test("a command is looked for in the entry's own folder and PATH", async (t) => {
  const scratch = new Scratch(t)
  const folder = join(scratch.path, 'bin')
  mkdirSync(folder)
  for (const name of ['near', 'found']) writeWrapper(scratch, `bin/${name}`, [name])
  const client = await connectWith(scratch, {
    a: { command: './near', cwd: 'bin' },
    b: { command: 'found', env: { PATH: folder } },
    c: { ...scriptedServer('never'), cwd: 'no-such-folder' },
  })
  assert.deepEqual(await json(client, 'Object.keys(tools)'), ['near', 'found'])
  assert.match(await client.description(), /c is not available: .*no-such-folder/)
})

test('servers start in the workspace', async (t) => {
  const scratch = new Scratch(t)
  const workspace = join(scratch.path, 'workspace')
  mkdirSync(workspace)
  const client = await connectWith(scratch, { scripted: scriptedServer('about') }, '--cwd', workspace)
  assert.equal(await client.run('(await tools.about()).cwd'), workspace)
})

test('a server gets only the usual variables and those that its entry names', async (t) => {
  const scratch = new Scratch(t)
  const variable = (text: string) => `$\{${text}}`
  const env = {
    PLAIN: variable('KEY'),
    PREFIXED: `Bearer ${variable('env:KEY')}`,
    FALLBACK: variable('UNSET:-other'),
    PORT: 3000,
  }
  const option = serversOption(scratch, {
    scripted: { ...scriptedServer('launch', variable('KEY')), env },
    lacking: { ...scriptedServer('never'), env: { KEY: variable('UNSET') } },
  })
  const client = await connectUnder({ KEY: 'secret' }, scratch, ...option)
  const launch = await json(client, 'await tools.launch()')
  assert.deepEqual(
    ['KEY', 'PATH', ...Object.keys(env)].map((name) => launch.env[name]),
    [undefined, process.env.PATH, 'secret', 'Bearer secret', 'other', '3000'],
  )
  assert.deepEqual([launch.names, launch.client], [['launch', 'secret'], 'cellar'])
  assert.match(await client.description(), /lacking is not available: .*UNSET/)
})

test('tools and servers that the file switches off cannot be called', async (t) => {
  const client = await connectWith(new Scratch(t), {
    a: { ...scriptedServer('a1', 'a2'), disabledTools: ['a2'] },
    b: { ...scriptedServer('b1', 'b2'), excludeTools: ['b2'] },
    c: { ...scriptedServer('c1', 'c2'), includeTools: ['c1'] },
    d: { ...scriptedServer('d1'), enabled: false },
  })
  assert.deepEqual(await json(client, 'Object.keys(tools)'), ['a1', 'b1', 'c1'])
})

test('the list may be called `servers`', async (t) => {
  const scratch = new Scratch(t)
  const file = scratch.write(
    'mcp.json',
    JSON.stringify({ servers: { a: scriptedServer('hello') }, inputs: [] }),
  )
  assert.equal(await (await connect(scratch, '--servers', file)).run('(await tools.hello()).name'), 'hello')
})
