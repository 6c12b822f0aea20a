// The client against servers that misbehave in ways that the real one cannot be made to.
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type TestContext, test } from 'node:test'
import { CellarClient } from '../../dsh-plugin/src/cellar/client.ts'

const CELL = { session: 'a', code: '1' }

/** A client whose server reads one request, runs `script`, and then reads without answering. */
function clientOf(t: TestContext, script: string, interpreter = '/bin/sh'): CellarClient {
  const folder = mkdtempSync(join(tmpdir(), 'cellar-client-'))
  const binary = join(folder, 'cellar')
  writeFileSync(binary, `#!${interpreter}\nread request\n${script}\nexec cat >/dev/null\n`, { mode: 0o755 })
  const client = new CellarClient({ binary, env: process.env })
  t.after(async () => {
    await client.stop()
    rmSync(folder, { recursive: true })
  })
  return client
}

test('a server that cannot be started says why', async (t) => {
  await assert.rejects(clientOf(t, '', '/no/such/loader').run(CELL), /could not start: .*ENOENT/)
})

test('an answer may arrive in pieces that split a character', async (t) => {
  const client = clientOf(
    t,
    String.raw`printf '{"id":1,"result":{"ok":true,"logs":[],"value":"\344\270'; sleep 0.1; printf '\255"}}\n'`,
  )
  assert.equal((await client.run(CELL)).value, '中')
})

test('output that is not JSON-RPC fails the cell', async (t) => {
  await assert.rejects(clientOf(t, 'echo hello').run(CELL), /not JSON-RPC \(hello\)/)
})

test('a message that the server could not read fails the cell instead of leaving it waiting', async (t) => {
  const client = clientOf(t, `echo '{"id":null,"error":{"code":-32600,"message":"the line is too long"}}'`)
  await assert.rejects(client.run(CELL), /could not read a message \(the line is too long\)/)
})

test('a server that ignores a cancel is killed', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] })
  const client = clientOf(t, '')
  const cancel = new AbortController()
  const cell = client.run(CELL, { signal: cancel.signal })
  cancel.abort()
  t.mock.timers.runAll()
  await assert.rejects(cell, /did not answer a cancel/)
  assert.equal(client.pid, undefined)
})

test('a message that is too long for the server fails alone', async (t) => {
  const client = clientOf(t, `echo '{"id":2,"result":{"ok":true,"logs":[],"value":1}}'`)
  await assert.rejects(client.run({ ...CELL, code: 'x'.repeat(2 ** 28) }), /over Cellar's limit of 256 MiB/)
  assert.equal((await client.run(CELL)).value, 1)
})
