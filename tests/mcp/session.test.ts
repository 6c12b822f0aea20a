// The tools of `cellar mcp` itself.
import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { eventually, Scratch } from '../common/scratch.ts'
import { connect, connectUnder } from './connect.ts'

test('it needs no arguments, and then stores nothing', async (t) => {
  const scratch = new Scratch(t)
  const first = await connect(scratch)
  const { tools } = await first.sdk.listTools()
  assert.deepEqual(
    tools.map(({ name }) => name),
    ['run_code', 'edit_run_code', 'edit_file'],
  )
  assert.equal(await first.run('const a = new Set([1])'), '(no output)')
  assert.equal(await first.run('console.log("a is"); a'), 'a is\nSet(1) { 1 }')
  await first.sdk.close()
  assert.equal(await (await connect(scratch)).run('typeof a'), 'undefined')
})

test('a named session keeps its closures across a restart and a kill', async (t) => {
  const scratch = new Scratch(t)
  const start = () => connect(scratch, '--session', 'notes')
  const first = await start()
  assert.equal(await first.run('const next = (n => () => ++n)(0); next()'), '1')
  await first.sdk.close()
  const second = await start()
  assert.equal(await second.run('next()'), '2')
  process.kill(second.pid, 'SIGKILL')
  assert.equal(await (await start()).run('next()'), '3')
})

test('a session that another server has open is refused until that one ends', async (t) => {
  const scratch = new Scratch(t)
  const first = await connect(scratch, '--session', 'notes')
  await first.run('const owner = "first"')
  const second = await connect(scratch, '--session', 'notes')
  await assert.rejects(second.run('owner'), /another process/)
  await first.sdk.close()
  assert.equal(await second.run('owner'), 'first')
})

test('the last cell can be edited', async (t) => {
  const client = await connect(new Scratch(t))
  const edit = (input: Record<string, unknown>) => client.call('edit_run_code', input)
  await assert.rejects(client.run('Math.mux(1, 2)'), /PTC-X001.*TypeError/)
  assert.equal((await edit({ edits: [{ old_string: 'mux', new_string: 'max' }] })).text, '2')
  const tenfold = { pattern: '\\d', flags: '', replacement: '$&0', expected_matches: 2 }
  assert.equal((await edit({ regex_edits: [tenfold] })).text, '20')
  const rejected = await edit({ edits: [{ old_string: 'absent', new_string: '' }] })
  assert.equal(rejected.isError, true)
  assert.match(rejected.text, /does not occur/)
})

test('an optional argument that is null or an empty list counts as absent', async (t) => {
  const client = await connect(new Scratch(t))
  await client.run('1')
  const edit = async (old_string: string, new_string: string, regex_edits: unknown) =>
    (await client.call('edit_run_code', { edits: [{ old_string, new_string }], regex_edits })).text
  assert.deepEqual([await edit('1', '2', null), await edit('2', '3', [])], ['2', '3'])
  const write = { step: 'write', path: 'a.txt', content: '', all: null, force: null }
  assert.equal((await client.call('edit_file', write)).isError, false)
})

test('started in the home folder or above it, cells only read unless told otherwise', async (t) => {
  const scratch = new Scratch(t)
  const below = join(scratch.path, 'user')
  mkdirSync(below)
  const write = 'require("fs").writeFileSync("a", "")'
  for (const HOME of [scratch.path, below]) {
    const client = await connectUnder({ HOME }, scratch)
    await assert.rejects(client.run(write), /read-only/)
    assert.match(await client.description(), /--cwd/)
  }
  for (const option of ['--cwd=.', '--access=workspace-write']) {
    await (await connectUnder({ HOME: scratch.path }, scratch, option)).run(write)
  }
})

test('progress rises, and a cancel rolls back a running cell', async (t) => {
  const client = await connect(new Scratch(t))
  await client.run('let kept = 1')
  const controller = new AbortController()
  const reports: number[] = []
  const running = client.run('kept = 2; for (;;);', {
    signal: controller.signal,
    onprogress: ({ progress }) => reports.push(progress) === 2 && controller.abort(),
  })
  await assert.rejects(running, /abort/i)
  assert.ok(Number(reports[0]) < Number(reports[1]))
  assert.match(await client.run('kept'), /state: rolled-back\n1$/)
  assert.equal(await client.run('kept'), '1')
})

test('a cancel stops only its own cell, whether that waits or is queued', async (t) => {
  const scratch = new Scratch(t)
  const client = await connect(scratch)
  const [waiting, queued] = [new AbortController(), new AbortController()]
  const waits = `
    const steps = ['started']
    require('fs').writeFileSync('started', '')
    await new Promise((done) => setTimeout(done, 1e6))
    steps.push('woke')`
  const cancelled = [
    assert.rejects(client.run(waits, { signal: waiting.signal }), /abort/i),
    assert.rejects(client.run('steps.push("queued")', { signal: queued.signal }), /abort/i),
  ]
  const last = client.run('steps')
  await eventually('the first cell runs', () => existsSync(join(scratch.path, 'started')))
  queued.abort()
  await client.sdk.ping()
  waiting.abort()
  await Promise.all(cancelled)
  assert.match(await last, /^warning: an earlier call was cancelled.*changed started.*\n\["started"\]$/s)
})

test('cells that are sent at once run in their order', async (t) => {
  const client = await connect(new Scratch(t))
  await client.run('const order = []')
  const numbers = Array.from({ length: 50 }, (_, n) => n)
  await Promise.all(numbers.map((n) => client.run(`order.push(${n})`)))
  assert.deepEqual(JSON.parse(await client.run('order')), numbers)
})

test('long output is cut in the middle', async (t) => {
  const client = await connect(new Scratch(t))
  const shown = await client.run('"first" + "中".repeat(1e6) + "last"')
  assert.ok(Buffer.byteLength(shown) < 101_000)
  assert.match(shown, /^"?first中+[^中]+中+last"?$/)
})

test('whatever a cell or its child prints stays out of the protocol', async (t) => {
  const client = await connect(new Scratch(t), '--access', 'danger-full-access')
  assert.equal(await client.run('void require("fs").writeSync(1, "by number\\n")'), 'by number')
  const child = 'void require("child_process").execSync("echo by child", { stdio: "inherit" })'
  assert.equal(await client.run(child), 'by child')
  await client.call('run_code', { code: 'require("fs").writeFileSync("/dev/stdout", "by name\\n")' })
  await client.sdk.ping()
  assert.deepEqual(client.protocolErrors, [])
})

test('the editor checks syntax, and a call cannot widen its access', async (t) => {
  const scratch = new Scratch(t)
  const client = await connect(scratch)
  const edit = (step: string, fields = {}) => client.call('edit_file', { step, path: 'a.ts', ...fields })
  const refused = await edit('write', { content: 'let a; let a' })
  assert.deepEqual([refused.isError, refused.text.slice(0, 10)], [true, 'a.ts:1:12:'])
  await edit('write', { content: 'let a' })
  await edit('patch', { find: 'a', replace: 'b' })
  assert.match((await edit('read')).text, /let b$/)
  await edit('revert')

  const reader = await connect(scratch, '--access', 'read-only')
  const widened = { step: 'write', path: 'a.ts', content: '', access: 'danger-full-access' }
  assert.match((await reader.call('edit_file', widened)).text, /read-only/)
  await assert.rejects(reader.run('require("fs").writeFileSync("a.ts", "")'), /read-only/)
  assert.equal(readFileSync(join(scratch.path, 'a.ts'), 'utf8'), 'let a')
})
