// Global bindings in the real DSH: what cells get, what the model is told, and each session's choices.
import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, test } from 'node:test'
import { briefings, COUNTER, removeAll, save, savedIds } from './rig/globals.ts'
import { promptOf } from './rig/model.ts'
import { webSuite } from './rig/suite.ts'

const { home, web } = await webSuite()

const TEXT = { name: 'text', source: 'export const trim = (value: string): string => value.trim()' }
const PRESENT = '[typeof counter, typeof text].join()'

describe('the model', () => {
  beforeEach(() => removeAll(web))

  test('is told with the first request, and then only of changes; the prompt stays as it is', async () => {
    const session = await web.newSession()
    const bare = await (await web.newSession()).turn()
    assert.deepEqual(briefings(bare), [])

    await save(web, COUNTER)
    const first = await session.turn('counter.next()', 'counter.next()')
    assert.deepEqual(first.results, ['1', '2'])
    assert.match(JSON.stringify(first.requests[0]), /Counts its calls.*function next\(\): number/)
    assert.equal(briefings(await session.turn()).length, 1)

    await save(web, { ...COUNTER, modelContext: { includeDeclaration: false, instructions: 'Count sheep.' } })
    const changed = await session.turn('counter.next()')
    assert.deepEqual(changed.results, ['3'])
    assert.match(briefings(changed)[1] ?? '', /^The global bindings have changed.*Count sheep\.$/s)

    await web.op('globals.enable', { id: 'counter', enabled: false })
    const gone = await session.turn('typeof counter', '1')
    assert.equal(gone.results[0], 'undefined')
    assert.deepEqual(briefings(gone).slice(2), [
      'What you were told of global bindings earlier no longer applies.',
    ])
    const prompts = [bare, first, changed, gone].flatMap(({ requests }) => requests.map(promptOf))
    assert.equal(new Set(prompts).size, 1)
  })

  test('is told again after a compaction, but not after a fork or a restart', async () => {
    await save(web, COUNTER)
    const session = await web.newSession()
    await session.play(`counter.next() // ${'filler '.repeat(500)}`, '2', '3')
    const fork = await (await session.fork()).turn('counter.next()')
    await web.restart()
    const resumed = await session.turn('counter.next()')
    for (const script of [fork, resumed])
      assert.deepEqual([script.results, briefings(script).length], [['2'], 1])

    await session.command('/compact')
    const compacted = await session.turn('counter.next()')
    assert.doesNotMatch(JSON.stringify(compacted.requests), /filler/)
    assert.equal(compacted.notices(/function next\(\)/).length, 1)
    assert.equal(briefings(compacted).length, 1)
  })

  test("gets a person's text as it was written", async () => {
    const words = '{{x}} {{cwd}} <script>alert(1)</script> $& 中文'
    const source = `/** ${words} */ export const one: number = 1`
    await save(web, { name: 'odd', source, purpose: words, modelContext: { instructions: words } })
    const script = await (await web.newSession()).turn('odd.one')
    assert.deepEqual(script.results, ['1'])
    assert.equal(briefings(script).join().split(words).length - 1, 3)
  })

  test('hears nothing if it has no run_code, or if bindings are turned off', async (t) => {
    await save(web, COUNTER)
    assert.deepEqual(briefings(await (await web.newSession(home.project, 'standard')).turn()), [])
    await web.configure(t, { userBindingsEnabled: false })
    const session = await web.newSession()
    const script = await session.turn('typeof counter')
    assert.deepEqual([script.results, briefings(script)], [['undefined'], []])
    assert.partialDeepStrictEqual(await session.command('/binding status'), { kind: 'error' })
  })
})

describe('the store', () => {
  beforeEach(() => removeAll(web))

  test('is shared with the command line, and a binding may call tools', async () => {
    const source =
      "export const echo = async (word: string) => (await tools.bash({ command: 'echo ' + word, description: 'Echo' })).stdout.text"
    writeFileSync(join(home.project, 'shell.ts'), source)
    const session = await web.newSession()
    assert.deepEqual(await session.play('typeof shell'), ['undefined'])
    await home.runCellar('binding', 'add', 'shell.ts')
    const script = await session.turn("(await shell.echo('hi')).trim()")
    assert.deepEqual([script.results, briefings(script).length, await savedIds(web)], [['hi'], 1, ['shell']])
  })

  test('loses nothing when two tabs save at once', async () => {
    const { entry, version } = await save(web, COUNTER)
    const session = await web.newSession()
    const before = await session.op('session.status')
    const [left, right, other] = await Promise.all([
      web.op('globals.save', { entry: { ...entry, purpose: 'left' }, version }),
      web.op('globals.save', { entry: { ...entry, purpose: 'right' }, version }),
      web.op('globals.save', { entry: TEXT }),
    ])
    const [winner, loser] = left.saved ? [left, right] : [right, left]
    assert.ok(winner.saved && other.saved)
    assert.partialDeepStrictEqual(loser, { saved: false, conflict: true })
    const { entries } = await web.op('globals.list', {})
    assert.deepEqual(
      entries.map(({ version }) => version),
      [winner.version, other.version],
    )
    assert.notEqual((await session.op('session.status')).globalsRevision, before.globalsRevision)
  })

  test('is reported when damaged and never overwritten, and cells go on', async (t) => {
    await save(web, COUNTER)
    const session = await web.newSession()
    await session.play('counter.next()')
    const { path } = await web.op('globals.list', {})
    const whole = readFileSync(path, 'utf8')
    t.after(() => writeFileSync(path, whole))
    writeFileSync(path, whole.slice(0, 60))

    await assert.rejects(web.op('globals.list', {}), /500: .*bindings\.json cannot be read/)
    await assert.rejects(web.op('globals.save', { entry: TEXT }), /500: .*cannot be read/)
    const script = await session.turn('counter.next()')
    assert.match(script.results.join(), /cannot be read.*\n2$/s)
    assert.equal(briefings(script).length, 1)
    assert.equal(readFileSync(path, 'utf8'), whole.slice(0, 60))
  })

  test('takes in the bindings of PTC Plus once, when their file can be read, and leaves it alone', async (t) => {
    const folder = join(home.path, 'ptc-plus')
    const file = join(folder, 'bindings.json')
    mkdirSync(folder)
    t.after(() => rmSync(folder, { recursive: true }))
    const sibling = {
      id: 'b',
      name: 'sibling',
      scope: 'top-level',
      symbols: ['answer'],
      purpose: '用途',
      enabled: true,
    }
    const source = "import { half } from './half.ts'\nexport const answer: number = half * 2"
    const saved = JSON.stringify({
      entries: [
        { ...COUNTER, id: 'a', enabled: false },
        { ...sibling, source },
      ],
    })
    writeFileSync(join(folder, 'half.ts'), 'export const half = 21')
    writeFileSync(file, saved.slice(0, -1))
    await web.restart()
    assert.match(
      (await web.op('globals.list', {})).importProblem ?? '',
      /ptc-plus.bindings\.json cannot be read/,
    )

    writeFileSync(file, saved)
    assert.partialDeepStrictEqual((await web.op('globals.list', {})).entries, [
      { entry: { id: 'a', enabled: false, source: COUNTER.source } },
      { entry: { ...sibling, source } },
    ])
    await web.op('globals.remove', { id: 'a' })
    await web.restart()
    assert.deepEqual(await (await web.newSession()).play('answer'), ['42'])
    assert.deepEqual([await savedIds(web), readFileSync(file, 'utf8')], [['b'], saved])
  })
})

describe("a session's choices", () => {
  beforeEach(async () => {
    await removeAll(web)
    await save(web, COUNTER)
    await save(web, { ...TEXT, id: 't-1', enabled: false })
  })

  test('are its own, pass to its forks and subagents, and outlast a restart', async () => {
    const session = await web.newSession()
    assert.equal(
      (await session.command('/binding skip counter')).text,
      'This session skips counter from its next cell.',
    )
    await session.command('/binding use text')
    const child = home.model.script(PRESENT)
    const script = await session.turn(
      PRESENT,
      `await tools.subagent({ description: 'Help', prompt: '${child.marker}', run_in_background: false })`,
    )
    assert.deepEqual([script.results[0], ...child.results], ['undefined,object', 'undefined,object'])
    for (const told of [script, child])
      assert.deepEqual(
        briefings(told)
          .join()
          .match(/^## \w+/gm),
        ['## text'],
      )
    assert.deepEqual(await (await web.newSession()).play(PRESENT), ['object,undefined'])

    const fork = await session.fork()
    await web.restart()
    assert.partialDeepStrictEqual(await session.op('session.status'), { use: ['t-1'], skip: ['counter'] })
    assert.deepEqual(await session.play(PRESENT), ['undefined,object'])
    assert.equal(
      (await session.command('/binding status')).text,
      'counter (counter): skipped in this session\ntext (t-1): in use, by choice of this session',
    )
    await session.command('/binding reset')
    assert.deepEqual(await session.play(PRESENT), ['object,undefined'])
    assert.deepEqual(await fork.play(PRESENT), ['undefined,object'])
  })

  test("Withdraw takes the definitions out of the model's history and the names out of cells", async () => {
    const session = await web.newSession()
    await session.play('const kept = counter.next()')
    await save(web, { ...COUNTER, purpose: 'A second briefing' })
    await session.play()
    assert.deepEqual(await session.op('session.withdraw'), { ids: ['counter'] })
    const check = async () => {
      const script = await session.turn(PRESENT, 'kept')
      assert.deepEqual(script.results, ['undefined,undefined', '1'])
      assert.doesNotMatch(JSON.stringify(script.requests), /Counts its calls/)
      assert.deepEqual(
        briefings(script).map((text) => text.startsWith('The user withdrew')),
        [true, true],
      )
    }
    await check()
    await web.restart()
    await check()

    await session.op('session.choose', { choice: 'use', id: 't-1' })
    const one = await session.turn(PRESENT, '1')
    assert.deepEqual([one.results[0], one.notices(/const trim/).length], ['undefined,object', 1])
    await session.op('session.choose', { choice: 'default' })
    const back = await session.turn(PRESENT)
    assert.deepEqual([back.results, back.notices(/Counts its calls/).length], [['object,undefined'], 1])
  })

  test('a wrong command changes nothing, and is answered in the chosen language', async (t) => {
    const session = await web.newSession()
    for (const input of ['', 'new', 'edit counter', 'use', 'reset all', 'status x', 'constructor']) {
      const { kind, text } = await session.command(`/binding ${input}`)
      assert.deepEqual([kind, text?.split(':')[0]], ['error', 'Usage'], input)
    }
    assert.match((await session.command('/binding edit nope add this')).text ?? '', /id or name nope/)
    await web.api('settings.update', { ns: 'locale', patch: { preference: 'zh' } })
    t.after(() => web.api('settings.replace', { ns: 'locale', section: {} }))
    assert.match((await session.command('/binding use nope')).text ?? '', /^没有 id 或名称为 nope/)
    const { use, skip, waiting } = await session.op('session.status')
    assert.deepEqual([use, skip, waiting], [[], [], undefined])
  })
})
