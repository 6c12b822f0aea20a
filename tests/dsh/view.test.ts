// What the REPL tab and the tool cards get from the route: variables, values, the timeline and marks.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { webSuite } from './rig/suite.ts'
import { until, type WebSession } from './rig/web.ts'

const { web } = await webSuite()

const REWOUND = /^The user (undid|restored)/

/** Asks as the tab does: again, until Cellar has answered in time. */
async function answered<T extends object>(ask: () => Promise<T>): Promise<Exclude<T, { busy: true }>> {
  let answer: object = {}
  await until('Cellar answers', async () => {
    answer = await ask()
    return !('busy' in answer && answer.busy) && !('confirmed' in answer && !answer.confirmed)
  })
  return answer as Exclude<T, { busy: true }>
}

async function previews(session: WebSession): Promise<string[]> {
  const { bindings } = await answered(() => session.op('repl.bindings'))
  return bindings.map(({ name, preview }) => `${name} = ${preview}`)
}

describe('looking', () => {
  test('lists variables and opens values a page at a time, also before the session is resumed', async () => {
    const session = await web.newSession()
    assert.deepEqual(await previews(session), [])
    await session.play(
      'const rows = Array.from({ length: 1000 }, (_, id) => ({ id }))',
      '\n  let n = rows.length',
    )
    await web.restart()

    assert.partialDeepStrictEqual((await answered(() => session.op('repl.bindings'))).bindings, [
      { name: 'n', kind: 'variable', line: 2, preview: '1000', reuseCount: 0 },
      { name: 'rows', reuseCount: 1 },
    ])
    const page = await answered(() => session.op('repl.inspect', { name: 'rows', offset: 998, limit: 5 }))
    assert.deepEqual(
      [page.total, page.columns, page.entries.map(({ cells }) => cells)],
      [1000, ['id'], [['998'], ['999']]],
    )
    const { cells, memoryBytes } = await answered(() => session.op('repl.history'))
    assert.deepEqual([cells.length, memoryBytes > 0], [2, true])
    await assert.rejects(
      answered(() => session.op('repl.inspect', { name: 'absent' })),
      /500: /,
    )
    assert.deepEqual(await session.play('n'), ['1000'])
  })

  test('runs no getter and no trap, and leaves no trace', async () => {
    const session = await web.newSession()
    await session.play(`let touched = 0
      const trap = () => { touched++; throw new Error('touched') }
      const odd = { get bad() { return trap() }, proxy: new Proxy({}, new Proxy({}, { get: trap })) }`)
    const { revision } = await session.op('session.status')
    await previews(session)
    for (const path of [[], [0], [1]]) await answered(() => session.op('repl.inspect', { name: 'odd', path }))
    assert.equal((await session.op('session.status')).revision, revision)
    assert.deepEqual(await session.play('touched'), ['0'])
  })

  test('while a cell computes, gives the last list as unconfirmed, and refuses to wind back', async () => {
    const session = await web.newSession()
    await session.play('const kept = 1')
    await previews(session)
    await session.beginStuck('const lost = 2', 'for (;;) {}')

    const { bindings, confirmed } = await session.op('repl.bindings')
    assert.deepEqual([bindings.map(({ name }) => name), confirmed], [['kept'], false])
    assert.deepEqual(await session.op('repl.inspect', { name: 'kept' }), { busy: true })
    assert.deepEqual(await session.op('repl.history'), { busy: true })
    assert.equal((await session.op('session.status')).running, true)
    await assert.rejects(session.op('repl.undo'), /409: a cell is running/)
    await assert.rejects(
      session.op('repl.checkpoint', { action: 'save', name: 'a' }),
      /409: a cell is running/,
    )

    await session.cancel()
    assert.deepEqual(
      [await previews(session), (await session.op('session.status')).running],
      [['kept = 1'], false],
    )
  })

  test('while a cell waits, shows what it has done so far', async () => {
    const session = await web.newSession()
    await session.beginStuck('const early = 1', 'await new Promise((done) => setTimeout(done, 1e6))')
    assert.deepEqual(await previews(session), ['early = 1'])
    await session.cancel()
  })

  test('works on a session that is not stored, and opens none that an earlier setting stored', async (t) => {
    const [old, fresh] = [await web.newSession(), await web.newSession()]
    await old.play('const stored = 1')
    await web.configure(t, { durableReplay: false })
    await web.restart()
    assert.deepEqual(await previews(old), [])
    assert.deepEqual(await old.play('typeof stored'), ['undefined'])
    await fresh.play('let a = 1', 'a = 2')
    await fresh.op('repl.undo')
    assert.deepEqual(await previews(fresh), ['a = 1'])
  })
})

describe('winding back', () => {
  test('an undo is told to the model once, even across a restart', async () => {
    const session = await web.newSession()
    await session.play('let n = 1', 'n = 2', 'const late = 3')
    const { revision } = await session.op('session.status')
    await session.op('repl.undo', { cells: 2, revision })
    await assert.rejects(session.op('repl.undo', { revision }), /409: the session has changed/)
    await assert.rejects(session.op('repl.undo', { cells: 9 }), /500: .*no earlier state/)
    await web.restart()

    const script = await session.turn('n + typeof late', '1')
    assert.equal(script.results[0], '1undefined')
    const [notice = '', ...more] = script.notices(REWOUND)
    assert.match(
      notice,
      /^The user undid the last 2 cells of your REPL\.\n.*not undone\.\n.*newest first: n\. [^\n]*$/,
    )
    assert.deepEqual([more, (await session.turn()).notices(REWOUND)], [[], []])
  })

  test('a fork has an undo or a restore if its history tells of it, and otherwise does not', async () => {
    const session = await web.newSession()
    await session.play('let n = 1')
    await session.op('repl.checkpoint', { action: 'save', name: 'first' })
    await session.play('n = 2', 'n = 3')
    await session.op('repl.undo')
    await session.turn()
    await session.op('repl.checkpoint', { action: 'restore', name: 'first' })
    await session.turn()
    await session.play('n = 4')
    const values = []
    for (const turn of [2, 3, 4, 5]) values.push(...(await (await session.fork(turn)).play('n')))
    assert.deepEqual(values, ['3', '2', '1', '4'])
  })

  test('an undo that comes while the model writes a cell is told with that cell', async () => {
    const session = await web.newSession()
    await session.play('let n = 1', 'n = 2')
    const script = await session.turn(async () => {
      await session.op('repl.undo')
      return { name: 'run_code', arguments: { code: 'n', description: 'Test' } }
    })
    assert.match(script.results.join(), /^note: before this cell ran: The user undid the last cell.*\n1$/)
    assert.deepEqual(script.notices(REWOUND), [])
  })

  test('checkpoints are shared with the model, which is told only of a restore', async () => {
    const session = await web.newSession()
    await session.play('let n = 1')
    await session.op('repl.checkpoint', { action: 'save', name: 'good' })
    const before = await session.turn("n = 2; (await repl.state({ action: 'list' })).names.join()")
    assert.deepEqual([before.results, before.notices(REWOUND)], [['good'], []])
    const { cells } = await answered(() => session.op('repl.history'))
    assert.deepEqual(
      cells.map(({ checkpoints }) => checkpoints),
      [['good'], []],
    )

    await assert.rejects(session.op('repl.checkpoint', { action: 'restore', name: 'absent' }), /absent/)
    await session.op('repl.checkpoint', { action: 'restore', name: 'good' })
    await session.op('repl.checkpoint', { action: 'delete', name: 'good' })
    const after = await session.turn('n')
    assert.deepEqual(after.results, ['1'])
    assert.match(
      after.notices(REWOUND).join(),
      /^The user restored your REPL to the checkpoint "good"\.\nVariables/,
    )
    assert.deepEqual((await answered(() => session.op('repl.history'))).checkpoints, [])
  })
})

test("cards get marks by call and an edit's sources, and the model sees neither", async () => {
  const session = await web.newSession()
  const edit = (old_string: string) => ({
    name: 'edit_run_code',
    arguments: { edits: [{ old_string, new_string: '7' }] },
  })
  const script = await session.turn(
    { name: 'glob', arguments: { pattern: '*.none' } },
    { name: 'run_code', arguments: '{"code":"const n = 6; n * 5","description":"Test"}}' },
    edit('5'),
    edit('absent'),
  )
  assert.equal(script.results[2], '{"edited":true}\n42')
  await web.restart()
  await session.play('n', 'n')

  type Logged = { event: { type: string; data: { callId: string; meta?: object } } }
  const { events } = await web.api<{ events: Logged[] }>('session.history', { sessionId: session.id })
  const dataOf = (type: string) =>
    events.filter(({ event }) => event.type === type).map(({ event }) => event.data)
  const { marks } = await session.op('session.status')
  assert.deepEqual(
    dataOf('tool/call').map(({ callId }) => marks[callId]?.join()),
    ['converted', 'repaired', 'edited', undefined, 'recovered', undefined],
  )
  assert.deepEqual(
    dataOf('tool/result')
      .slice(2, 4)
      .map(({ meta }) => meta),
    [
      { edited: true, before: 'const n = 6; n * 5', after: 'const n = 6; n * 7', ok: true },
      { edited: false },
    ],
  )
})

test('an edit inside a cell is kept for its card, also in a fork, until larger ones take its room', async () => {
  const cell = (id: string, code: string) => ({
    id,
    name: 'run_code',
    arguments: { code, description: 'Test' },
  })
  const edit = (id: string) =>
    cell(id, "await tools.edit_run_code({ edits: [{ old_string: '5', new_string: '7' }] })")
  const session = await web.newSession()
  await session.play('6 * 5', edit('small'))
  await session.play('5', edit('later'))
  const fork = await session.fork(1)
  const large = `5 // ${'x'.repeat(2 ** 18)}`
  await session.play(large, edit('large'))

  const editOf = async (of: WebSession, callId: string) => (await of.op('session.edit', { callId })).edit
  for (const each of [session, fork]) {
    assert.deepEqual(await editOf(each, 'small'), { before: '6 * 5', after: '6 * 7' })
  }
  assert.deepEqual((await fork.op('session.status')).marks, { small: ['edited'] })
  assert.equal(await editOf(fork, 'later'), undefined)

  await session.play(large, edit('last'))
  assert.equal(await editOf(session, 'large'), undefined)
  assert.equal((await editOf(session, 'last'))?.before, large)
})
