// The example host in examples/jco-host, which shares nothing with Cellar's own but the WIT.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { loadComponent } from '../../examples/jco-host/component.ts'
import { type Options, Session } from '../../examples/jco-host/session.ts'
import { built, Scratch } from '../common/scratch.ts'

const component = await loadComponent(built('CELLAR_COMPONENT'))

async function open(tools: Options['tools'] = {}) {
  const printed: string[] = []
  const session = await Session.open(component, { tools, print: (text) => printed.push(text) })
  return {
    session,
    printed,
    async value(source: string) {
      const outcome = await session.run(source)
      if (outcome.tag === 'err') assert.fail(outcome.val.message)
      const { val: value } = outcome
      return value.tag === 'none' ? undefined : value.tag === 'json' ? JSON.parse(value.val) : value.val
    },
    async failure(source: string) {
      const outcome = await session.run(source)
      return outcome.tag === 'err' ? outcome.val : assert.fail(`${source} did not fail`)
    },
  }
}

test('closures last from cell to cell, and each instance is a session of its own', async () => {
  const [one, other] = [await open(), await open()]
  await one.value('let n: number = 0; const next = () => ++n; console.log("中", next())')
  assert.equal(await one.value('new Map([[next(), "b"]])'), "Map(1) { 2 => 'b' }")
  assert.equal(one.printed.join(''), '中 1\n')
  assert.equal(await other.value('typeof next'), 'undefined')
  assert.notEqual(await one.value('Math.random()'), await other.value('Math.random()'))
})

test('tool calls overlap, and a failure is thrown in the cell', async () => {
  const second = Promise.withResolvers<string>()
  const { value } = await open({
    first: () => second.promise,
    second: (args) => second.resolve(JSON.stringify(args)),
    refuse: () => assert.fail('not today'),
  })
  assert.deepEqual(await value('await Promise.all([tools.first(), tools.second({ a: 1 })])'), [
    '{"a":1}',
    null,
  ])
  assert.match(await value('await tools.refuse().catch(String)'), /^ToolCallError: .*not today/)
})

test('timers fire in a cell and between cells', async () => {
  const { value, printed } = await open()
  const ticking = `
    let ticks = 0
    clearTimeout(setTimeout(() => ticks = NaN))
    const third = Promise.withResolvers()
    const timer = setInterval(() => { if (++ticks === 3) { clearInterval(timer); third.resolve(ticks) } }, 1)
    ticks`
  assert.equal(await value(ticking), 0)
  assert.equal(await value('await third.promise'), 3)
  assert.deepEqual(printed, [])
})

test('a cell that throws or stalls keeps its finished work', async () => {
  const { value, failure } = await open()
  const thrown = await failure('const a = 1\nnull.rows')
  assert.deepEqual([thrown.code, thrown.position], ['PTC-X001', { line: 2, column: 6 }])
  assert.equal((await failure('const b = 2; await new Promise(() => {})')).state, 'partially-applied')
  assert.match((await failure('(function deep() { deep() })()')).message, /RangeError/)
  assert.equal(await value('a + b'), 3)
})

test('what the host leaves out fails in the cell, and the session goes on', async () => {
  const { value, failure } = await open()
  for (const [source, reason] of [
    ['require("node:fs").readFileSync("a")', /EACCES/],
    ['require("node:child_process").execSync("true")', /EACCES/],
    ['require("node:crypto").createHash("md5").digest()', /does not support/],
    ['await repl.state({ action: "save", name: "a" })', /does not support/],
    ['await code.run({ code: "1", description: "one" })', /this host has no code\.run/],
  ] as const) {
    assert.match((await failure(source)).message, reason)
  }
  assert.equal(await value('require("node:path").basename("/a/b")'), 'b')
})

test('a snapshot moves variables to the binary and back', async (t) => {
  const scratch = new Scratch(t)
  const cellar = (...args: string[]) => {
    const { status, stderr } = scratch.cellar(args)
    assert.equal(status, 0, stderr)
  }
  const here = await open()
  await here.value('const seen = new Set(["jco"]); function add(name) { return [...seen.add(name)] }')
  const file = scratch.write('moved.snap', here.session.save().bytes)
  cellar('session', 'import', 'moved', file)
  cellar('run', '--session', 'moved', '-e', 'add("wasmtime")')
  cellar('session', 'export', 'moved', file)

  const back = await open()
  await assert.rejects(back.session.load(readFileSync(file).subarray(0, -1)), /cut short/)
  assert.equal((await back.session.load(readFileSync(file))).tag, 'ok')
  assert.deepEqual(await back.value('add("back")'), ['jco', 'wasmtime', 'back'])
})
