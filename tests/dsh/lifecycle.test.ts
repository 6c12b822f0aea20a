// What becomes of an agent's variables through cancels, crashes, restarts, forks and subagents.
import assert from 'node:assert/strict'
import { existsSync, globSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { type Script, textOf } from './rig/model.ts'
import { webSuite } from './rig/suite.ts'
import { until, type WebSession } from './rig/web.ts'

const { home, web } = await webSuite()

const VARIABLE_LIST = /^Your REPL/

/** State that only a saved heap can bring back: a closure over a private count. */
const COUNTER = 'const next = (() => { let count = 0; return () => ++count })(); next()'

async function sessionWithCounter(): Promise<WebSession> {
  const session = await web.newSession()
  assert.deepEqual(await session.play(COUNTER), ['1'])
  return session
}

describe('cancel', () => {
  test('ends an endless loop and rolls it back, while other sessions go on', async () => {
    const [session, bystander] = [await sessionWithCounter(), await sessionWithCounter()]
    const pid = web.serverPid
    await session.beginStuck('next()', 'for (;;) {}')
    assert.deepEqual(await bystander.play('next()'), ['2'])
    await session.cancel()

    const { results, requests } = await session.turn('next()')
    assert.deepEqual(results, ['2'])
    const cancelled = requests[0]?.messages.filter(({ role }) => role === 'tool').map(textOf)[1]
    assert.match(cancelled ?? '', /code run failed \(abort\)/)
    assert.equal(web.serverPid, pid)
  })

  test('of an edited cell tells the model what became of it', async () => {
    const session = await sessionWithCounter()
    const stuck = "require('node:fs').writeFileSync('edited', ''); for (;;) {}"
    const edits = [{ old_string: '0', new_string: stuck }]
    await session.begin('0', { name: 'edit_run_code', arguments: { edits } })
    await until('the edited cell is running', () => existsSync(join(home.project, 'edited')))
    await session.cancel()
    const shown = (await session.turn()).requests[0]?.messages.findLast(({ role }) => role === 'tool')
    assert.match(String(shown && textOf(shown)), /^Error: code run failed \(abort\).*state: rolled-back/s)
  })

  test('ends a cell that waits for a tool, and keeps its finished work', async () => {
    const session = await sessionWithCounter()
    const wait = "await tools.bash({ command: 'touch waiting; sleep 600', description: 'Wait' })"
    await session.begin(`next(); ${wait}`)
    await until('the tool is running', () => existsSync(join(home.project, 'waiting')))
    await session.cancel()
    assert.deepEqual(await session.play('next()'), ['3'])
  })
})

describe('restarts', () => {
  test('when the server is killed the cell fails clearly, and the next has the earlier state', async () => {
    const session = await sessionWithCounter()
    const script = await session.beginStuck('next()', 'for (;;) {}', 'next()')
    const pid = web.serverPid
    assert.ok(pid)
    process.kill(pid, 'SIGKILL')

    const [lost = '', recovered] = (await session.finish(script)).results
    assert.match(lost, /\(worker-exit\): cellar serve was killed by SIGKILL\nThe cell gave no result/)
    assert.equal(recovered, '2')
  })

  test('resumed sessions and forks have their variables after DSH restarts', async () => {
    const session = await sessionWithCounter()
    const [used, unused] = [await session.fork(), await session.fork()]
    assert.deepEqual(await used.play('next()', 'next()'), ['2', '3'])
    const pid = web.serverPid
    assert.ok(pid)

    await web.stop()
    assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' })
    await web.start()

    const resumed = await session.turn('next()', 'const more = 1')
    assert.equal(resumed.results[0], '2')
    assert.match(resumed.notices(VARIABLE_LIST).join('|'), /^[^|]*newest first: next\. [^|]*$/)
    assert.deepEqual((await session.turn('1')).notices(VARIABLE_LIST), [])
    assert.deepEqual(await used.play('next()'), ['4'])
    assert.deepEqual(await unused.play('next()'), ['2'])
  })

  test('a stored REPL goes when its DSH session has, and no other does', async () => {
    const [kept, deleted] = [await sessionWithCounter(), await sessionWithCounter()]
    await web.stop()
    await home.runCellar('run', '--session', 'made-by-hand', '-e', '1')
    const before = await home.storedRepls()
    assert.ok(before.includes(deleted.id))
    const [log] = globSync(join(home.path, 'sessions', '*', deleted.id))
    assert.ok(log)
    rmSync(log, { recursive: true })

    await web.start()
    await until('the REPL is deleted', async () => !(await home.storedRepls()).includes(deleted.id))
    assert.deepEqual(await kept.play('next()'), ['2'])
    assert.deepEqual(new Set(await home.storedRepls()), new Set(before.filter((id) => id !== deleted.id)))
  })
})

describe('compaction', () => {
  test('keeps the variables whose source is gone, and lists them once, briefly', async () => {
    const session = await web.newSession()
    const many = Array.from({ length: 200 }, (_, index) => `const v${index} = 'a secret value'`).join('\n')
    const first = await session.turn(many, COUNTER, 'function helper() {}')
    assert.deepEqual(first.notices(VARIABLE_LIST), [])
    await session.command('/compact')

    const script = await session.turn('next()', 'v0')
    assert.doesNotMatch(JSON.stringify(script.requests[0]), /secret value/)
    assert.deepEqual(script.results, ['2', 'a secret value'])
    const [list = '', ...more] = script.notices(VARIABLE_LIST)
    assert.match(list, /newest first: helper \(function\), next, v199, .*, and 142 more\./)
    assert.ok(list.length < 600)
    assert.deepEqual(more, [])
  })
})

describe('forks', () => {
  test('a fork has the state of the turn where it was cut, and goes its own way', async () => {
    const parent = await sessionWithCounter()
    await parent.play('const later = next()')
    const child = await parent.fork(1)
    const script = await child.turn('typeof later', 'next()')
    assert.deepEqual(script.results, ['undefined', '2'])
    assert.match(script.notices(VARIABLE_LIST).join('|'), /^[^|]*newest first: next\. [^|]*$/)
    assert.deepEqual(await parent.play('next()'), ['3'])
  })

  test('calls that failed or never ran do not hide the state before them', async () => {
    const parent = await sessionWithCounter()
    await parent.play("next(); throw new Error('kept')", 'const =', { name: 'run_code', arguments: {} })
    await parent.play('next()')
    assert.deepEqual(await (await parent.fork(2)).play('next()'), ['3'])
  })

  test('a provider may repeat its call ids, or make them very long', async () => {
    for (const id of ['call_0', 'x'.repeat(2000)]) {
      const cell = (code: string) => ({ id, name: 'run_code', arguments: { code, description: 'Test' } })
      const parent = await web.newSession()
      assert.deepEqual(await parent.play(cell(COUNTER), cell('next()')), ['1', '2'])
      await parent.play(cell('next()'))
      assert.deepEqual(await (await parent.fork(1)).play('next()'), ['3'])
    }
  })

  test('a fork that gets an older state than its history has is told so', async (t) => {
    const parent = await sessionWithCounter()
    await web.configure(t, { enabled: false })
    await parent.play('return 1')
    await web.configure(t, { enabled: true })
    const [first = ''] = await (await parent.fork()).play('next()')
    assert.match(first, /^note: the variables are as they were before the last cell .*\n2$/)
  })

  test("a fork whose REPL was deleted does not go back to its parent's variables", async () => {
    const child = await (await sessionWithCounter()).fork()
    await child.play('next()')
    await web.stop()
    await home.runCellar('session', 'delete', child.id)
    await web.start()
    assert.deepEqual(await child.play('typeof next'), ['undefined'])
  })

  test('a fork of a fork can be cut in the history that both inherited', async () => {
    const parent = await sessionWithCounter()
    await parent.play('next()')
    const child = await parent.fork()
    assert.deepEqual(await child.play('next()'), ['3'])
    assert.deepEqual(await (await child.fork(1)).play('next()'), ['2'])
    assert.deepEqual(await (await child.fork(2)).play('next()'), ['3'])
  })
})

describe('subagents', () => {
  const delegate = (tool: string, { marker }: Script, background: boolean) =>
    `await tools.${tool}({ description: 'Help', prompt: '${marker}', run_in_background: ${background} })`

  test('a one-shot subagent has its own REPL, which is deleted when it ends', async () => {
    const parent = await sessionWithCounter()
    const child = home.model.script('typeof next', 'const own = 7', 'own')
    const [id = '', leaked] = await parent.play(`(${delegate('subagent', child, false)}).runId`, 'typeof own')

    assert.deepEqual(child.results, ['undefined', '(run_code completed with no output)', '7'])
    assert.equal(leaked, 'undefined')
    type List = { items: { sessionId: string }[] }
    const { items } = await web.api<List>('session.list', {})
    assert.ok(items.some(({ sessionId }) => sessionId === id))
    await until("the subagent's REPL is deleted", async () => !(await home.storedRepls()).includes(id))
    assert.ok((await home.storedRepls()).includes(parent.id))
  })

  test("a one-shot subagent's REPL goes at the next start if DSH is killed, and a continuable one's stays", async () => {
    const parent = await web.newSession()
    const continuable = home.model.script(COUNTER)
    await parent.play(delegate('subagent', continuable, true))
    await until('the subagent has finished', () => continuable.finished)
    const kept = await home.storedRepls()
    const oneShot = home.model.script(COUNTER, () => new Promise(() => {}))
    await parent.begin(delegate('subagent', oneShot, false))
    await until('the subagent has run a cell', () => oneShot.results.length === 1)
    await web.stop('SIGKILL')
    assert.equal((await home.storedRepls()).length, kept.length + 1)

    await web.start()
    await until('its REPL is deleted', async () => (await home.storedRepls()).length <= kept.length)
    assert.deepEqual(new Set(await home.storedRepls()), new Set(kept))
  })

  for (const durableReplay of [true, false]) {
    test(`a continuable subagent still has its variables when it is woken (stored: ${durableReplay})`, async (t) => {
      await web.configure(t, { durableReplay })
      const parent = await web.newSession()
      const [first, second] = [home.model.script(COUNTER), home.model.script('next()')]
      await parent.play(`const { subagentId } = ${delegate('subagent', first, true)}`)
      await until('the subagent has finished', () => first.finished)
      await parent.play(`await tools.send_message({ subagent_id: subagentId, message: '${second.marker}' })`)
      await until('the subagent has answered', () => second.finished)
      assert.deepEqual(second.results, ['2'])
    })
  }

  test("a forked subagent starts from its parent's last turn, while the parent's cell waits", async () => {
    const parent = await sessionWithCounter()
    const child = home.model.script('next()')
    const shown = await parent.play(`next(); next(); ${delegate('subagent_fork', child, false)}; next()`)
    assert.deepEqual(child.results, ['2'])
    assert.deepEqual(shown, ['4'])
  })

  test('a tool can end the turn from a cell that has no description', async () => {
    const parent = await web.newSession()
    const answer = { name: 'run_code', arguments: { code: 'await tools.structured_output({ n: 6 * 7 })' } }
    const child = home.model.script(answer, "'the turn went on'")
    const schema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] }
    const workflow = {
      meta: { name: 'ask', description: 'Ask for a number' },
      script: `return await agent('${child.marker}', { schema: ${JSON.stringify(schema)} })`,
    }
    assert.deepEqual(await parent.play(`(await tools.workflow(${JSON.stringify(workflow)})).result.n`), [
      '42',
    ])
    assert.equal(child.requests.length, 1)
  })
})

describe('removing the plugin', () => {
  test('leaves sessions resumable, and a fork of a session that ran without it is told so', async () => {
    const session = await sessionWithCounter()
    const edit = { name: 'edit_run_code', arguments: { edits: [{ old_string: 'one', new_string: 'two' }] } }
    assert.equal((await session.turn('one', edit)).notices(/^Tip: /).length, 1)
    await web.stop()
    await home.removePlugin()
    await web.start()
    assert.deepEqual(await session.play('return typeof next'), ['undefined'])
    const stock = await web.newSession()
    await stock.play('return 1')

    await web.stop()
    await home.addPlugin()
    await web.start()
    assert.deepEqual(await session.play('next()'), ['2'])
    const [first = '', second] = await (await stock.fork()).play('1', '2')
    assert.match(first, /^note: variables from before this session was forked are gone \(.*\)\n1$/)
    assert.equal(second, '2')
  })
})
