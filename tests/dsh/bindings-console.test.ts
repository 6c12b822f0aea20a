// The workbench's console, which runs commands against source that is not saved.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type TestContext, test } from 'node:test'
import type { ConsoleAnswer, Params } from '../../dsh-plugin/src/api.ts'
import { CellarClient } from '../../dsh-plugin/src/cellar/client.ts'
import { Consoles } from '../../dsh-plugin/src/globals/consoles.ts'
import { DEFAULTS } from '../../dsh-plugin/src/settings.ts'
import { COUNTER, removeAll, save, savedIds } from './rig/globals.ts'
import { webSuite } from './rig/suite.ts'
import { until } from './rig/web.ts'

const { home, web } = await webSuite()

const NEXT = 'counter.next()'

/** The value or the kind of failure, and whether the console began afresh or ended. */
function brief(answer: ConsoleAnswer): string {
  assert.ok(answer.ran, JSON.stringify(answer))
  const { result, fresh, ended } = answer
  return [result.error?.kind ?? result.value, fresh && 'fresh', ended && 'ended'].filter(Boolean).join(' ')
}

function openConsole(t: TestContext) {
  const consoleId = randomUUID()
  const end = () => web.op('console.end', { consoleId })
  t.after(end)
  const send = (code: string, more?: Partial<Params<'console.run'>>) =>
    web.op('console.run', { consoleId, entry: COUNTER, code, ...more })
  const run = async (...args: Parameters<typeof send>) => brief(await send(...args))
  return {
    send,
    run,
    end,
    /** Returns once the command has started. */
    async beginStuck(stuck: string) {
      const flag = join(home.project, randomUUID())
      const answer = run(`require('fs').writeFileSync(${JSON.stringify(flag)}, ''); ${stuck}`)
      await until('the command is running', () => existsSync(flag))
      return { answer }
    },
  }
}

test('variables last through errors and prompt edits, and end with a change of source', async (t) => {
  const { run, send } = openConsole(t)
  assert.equal(await run(`const first = ${NEXT}; first`), '1 fresh')
  assert.equal(await run('throw new Error("oops")'), 'exception')
  assert.equal(await run('let ('), 'exception')
  assert.equal(await run(`first + ${NEXT}`, { entry: { ...COUNTER, purpose: 'New words' } }), '3')

  const refused = await send('1', { entry: { ...COUNTER, source: 'export const = 1' } })
  assert.partialDeepStrictEqual(refused, { ran: false, report: { errors: [{ field: 'source', line: 1 }] } })
  const entry = { ...COUNTER, source: COUNTER.source.replace('= 0', '= 10') }
  assert.equal(await run(`typeof first + ${NEXT}`, { entry }), 'undefined11 fresh')
  assert.deepEqual([await savedIds(web), await home.storedRepls()], [[], []])
})

test('the unsaved source stands in for the saved one, in the console only', async (t) => {
  t.after(() => removeAll(web))
  const { entry } = await save(web, COUNTER)
  const unsaved = { ...entry, source: 'export const next = (): string => "unsaved"' }
  assert.equal(await openConsole(t).run(NEXT, { entry: unsaved }), 'unsaved fresh')
  assert.deepEqual(await (await web.newSession()).play(NEXT), ['1'])
})

test('a session lends its folder and permission mode, but not its variables', async (t) => {
  const session = await web.newSession()
  await session.play('const own = 1')
  await session.command('/permission read-only')
  const { run } = openConsole(t)
  const inSession = { sessionId: session.id }
  assert.equal(await run('typeof own + process.cwd()', inSession), `undefined${home.project} fresh`)
  assert.equal(await run("require('fs').writeFileSync('denied', '')", inSession), 'exception')
  assert.ok(!existsSync(join(home.project, 'denied')))
})

test('a stop, a limit and the death of the server each end it', async (t) => {
  const { run, end, beginStuck } = openConsole(t)
  const { answer } = await beginStuck(`${NEXT}; for (;;) {}`)
  await assert.rejects(run('1'), /409: .*still running/)
  assert.deepEqual(await end(), { ended: true })
  assert.equal(await answer, 'abort fresh ended')
  assert.equal(await run(NEXT), '1 fresh')

  await web.configure(t, { computeMs: 200 })
  assert.equal(await run('for (;;) {}'), 'timeout ended')
  assert.equal(await run(NEXT), '1 fresh')

  const waiting = await beginStuck('await new Promise((done) => setTimeout(done, 1e6))')
  process.kill(web.serverPid ?? Number.NaN, 'SIGKILL')
  assert.equal(await waiting.answer, 'worker-exit ended')
  assert.equal(await run(NEXT), '1 fresh')
})

test('a fifth console ends the idlest, and is refused while four are running', async (t) => {
  const [first, second, fifth] = [openConsole(t), openConsole(t), openConsole(t)]
  const others = [openConsole(t), openConsole(t)]
  for (const each of [first, second, ...others, first, fifth]) await each.run(NEXT)
  assert.deepEqual([await first.run(NEXT), await second.end()], ['3', { ended: false }])

  const running = [first, fifth, ...others]
  const stuck = await Promise.all(
    running.map((each) => each.beginStuck('await new Promise((done) => setTimeout(done, 1e6))')),
  )
  await assert.rejects(second.run('1'), /409: 4 consoles are running/)
  for (const each of running) await each.end()
  assert.deepEqual(await Promise.all(stuck.map(({ answer }) => answer)), Array(4).fill('abort ended'))
})

test('a command may have 1 MiB', async (t) => {
  const { run } = openConsole(t)
  const ofSize = (bytes: number) => `7 //${'"'.repeat(bytes - 4)}`
  assert.equal(await run(ofSize(2 ** 20)), '7 fresh')
  await assert.rejects(run(ofSize(2 ** 20 + 1)), /400: .*at most 1048576 bytes/)
})

/** Outside DSH, where a test decides the clock and the order of events. */
function ownConsoles(t: TestContext): Consoles {
  const client = new CellarClient({ binary: home.binary, env: { CELLAR_HOME: join(home.root, 'idle') } })
  t.after(() => client.stop())
  const library = { check: (params: Params<'globals.check'>) => client.request('globals.check', params) }
  return new Consoles({ client, library, settings: () => DEFAULTS })
}

test('a stop that comes while the entry is being checked keeps the command from running', async (t) => {
  const consoles = ownConsoles(t)
  const answer = consoles.run('only', COUNTER, "require('fs').writeFileSync('too-late', '')", async () => ({
    cwd: home.project,
  }))
  assert.equal(consoles.end('only'), true)
  assert.equal(brief(await answer), 'abort ended')
  assert.ok(!existsSync(join(home.project, 'too-late')))
})

test('it ends after ten idle minutes', async (t) => {
  const consoles = ownConsoles(t)
  t.mock.timers.enable({ apis: ['setTimeout'] })
  const after = async (minutes: number) => {
    t.mock.timers.tick(minutes * 60_000)
    return brief(await consoles.run('only', COUNTER, NEXT, async () => ({})))
  }
  assert.deepEqual(
    [await after(0), await after(9), await after(9), await after(10)],
    ['1 fresh', '2', '3', '1 fresh'],
  )
})
