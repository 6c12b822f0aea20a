// `/binding new` and `/binding edit`: the model submits a draft, and only the person saves it.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, test } from 'node:test'
import { COUNTER, removeAll, save, savedIds } from './rig/globals.ts'
import { textOf } from './rig/model.ts'
import { webSuite } from './rig/suite.ts'
import type { WebSession } from './rig/web.ts'

const { home, web } = await webSuite()

beforeEach(() => removeAll(web))

function submitting(requestId: string | undefined, entry: unknown): string {
  return `code.submitBindingDraft(${JSON.stringify({ requestId, entry })}).then(({ accepted }) => accepted, String)`
}

/** Runs `/binding <command>`. The model submits each entry in turn, with the id that it reads in the request. */
async function ask(session: WebSession, command: string, ...entries: unknown[]) {
  const prompt = () => script.notices(/requestId: "/).join()
  const requestId = () => /requestId: "(.*?)"/.exec(prompt())?.[1] ?? ''
  const script = home.model.script(
    ...entries.map((entry) => () => ({
      name: 'run_code',
      arguments: { code: submitting(requestId(), entry), description: 'Submit' },
    })),
  )
  assert.equal((await session.command(`/binding ${command} ${script.marker}`)).kind, 'success')
  await session.finish(script)
  return { requestId: requestId(), prompt: prompt(), results: script.results }
}

async function states(session: WebSession): Promise<string[]> {
  return (await session.op('drafts.list')).drafts.map(({ state }) => state)
}

test('the first valid submission waits for the person, through a restart, and runs nothing', async () => {
  const session = await web.newSession()
  const source = `${COUNTER.source}\nglobalThis.loaded = true`
  const words = 'count {{x}} <script>\n  第二行'
  const { requestId, prompt, results } = await ask(
    session,
    `new ${words}`,
    { name: 'counter', source: '\nexport default 1' },
    { ...COUNTER, source, enabled: true },
    { ...COUNTER, name: 'second' },
  )
  assert.ok(prompt.includes(`The user's request:\n${words} @script`))
  assert.match(
    results[0] ?? '',
    /^CodeExecutionError.*not valid.*\nentry\.source, line 2, column 1: a default export/,
  )
  assert.equal(results[1], 'true')
  assert.match(results[2] ?? '', /only the first counts/)

  await web.restart()
  assert.deepEqual((await session.op('session.status')).pending, { requestId, name: 'counter' })
  const [draft] = (await session.op('drafts.list')).drafts
  assert.ok(draft?.request.startsWith(words))
  assert.match(draft?.submission?.report.declaration ?? '', /function next\(\): number/)
  assert.deepEqual(await savedIds(web), [])
  assert.deepEqual(await session.play('typeof counter + typeof loaded'), ['undefinedundefined'])

  assert.ok((await session.op('drafts.save', { requestId, enabled: true })).saved)
  assert.deepEqual(await (await web.newSession()).play('counter.next()'), ['1'])
  assert.equal((await session.op('session.status')).pending, undefined)
  assert.partialDeepStrictEqual((await session.op('drafts.list')).drafts, [
    { state: 'saved-enabled', submission: { entry: { id: 'counter', source } } },
  ])
})

test('a draft is saved once, and as the person says, whatever the model asked for', async () => {
  const session = await web.newSession()
  const { requestId } = await ask(session, 'new count', { ...COUNTER, enabled: true })
  const clicks = await Promise.allSettled(
    [1, 2].map(() => session.op('drafts.save', { requestId, enabled: false })),
  )
  assert.deepEqual(clicks.map(({ status }) => status).sort(), ['fulfilled', 'rejected'])
  const { entries } = await web.op('globals.list', {})
  assert.deepEqual(
    entries.map(({ entry }) => entry.enabled),
    [false],
  )
  await assert.rejects(
    session.op('drafts.discard', { requestId }),
    /409: that draft is saved-disabled already/,
  )
})

test('a submission needs an open request of its own session, and an entry that is what it seems', async () => {
  await save(web, COUNTER)
  const [session, other] = [await web.newSession(), await web.newSession()]
  const fresh = { ...COUNTER, name: 'fresh' }
  const refusals: [unknown, RegExp][] = [
    ['text', /entry is an object/],
    [COUNTER, /the name counter is already given/],
    [{ ...fresh, id: 'counter' }, /another binding has the id "counter"/],
    [{ ...fresh, folder: home.project }, /entry\.folder cannot be chosen/],
    [{ ...fresh, colour: 'red' }, /colour/],
    [{ ...fresh, symbols: 'next' }, /symbols/],
    [{ name: 'fresh' }, /source/],
    [{ ...fresh, name: 'tools' }, /reserved/],
  ]
  const { requestId, results } = await ask(session, 'new count', ...refusals.map(([entry]) => entry))
  for (const [index, [, reason]] of refusals.entries()) assert.match(results[index] ?? '', reason)
  assert.deepEqual((await session.op('session.status')).waiting, { requestId })
  await assert.rejects(session.op('drafts.save', { requestId, enabled: true }), /409: .*not submitted/)
  assert.match((await other.play(submitting(requestId, fresh))).join(), /no request with that requestId/)

  await session.op('drafts.discard', { requestId })
  assert.match((await session.play(submitting(requestId, fresh))).join(), /this request was discarded/)
  assert.deepEqual([await states(session), await savedIds(web)], [['discarded'], ['counter']])
})

test('a later request takes over, but a pending draft stays until there is another', async () => {
  const session = await web.newSession()
  await ask(session, 'new one', COUNTER)
  const dropped = await ask(session, 'new two')
  const { requestId } = await ask(session, 'new three')
  assert.deepEqual(await states(session), ['waiting', 'superseded', 'pending'])

  const before = (await session.op('session.status')).draftsRevision
  const attempts = [dropped.requestId, requestId, requestId].map((id, at) =>
    submitting(id, { ...COUNTER, name: `n${at}` }),
  )
  const [shown = ''] = await session.play(`Promise.all([${attempts}])`)
  assert.match(shown, /superseded.*\n {2}true,\n.*only the first counts/)
  assert.deepEqual(await states(session), ['pending', 'superseded', 'superseded'])
  const { pending, draftsRevision } = await session.op('session.status')
  assert.equal(pending?.name, 'n1')
  assert.notEqual(draftsRevision, before)
})

test('an edit keeps the id and what it leaves out, and does not overwrite a later change unasked', async () => {
  const entry = { ...COUNTER, id: 'c-1', purpose: 'Counting', modelContext: { instructions: 'Be exact.' } }
  await save(web, entry)
  const session = await web.newSession()
  const source = COUNTER.source.replace('= 0', '= 100')
  const { requestId, prompt, results } = await ask(
    session,
    'edit c-1 start at 100',
    { id: 'c-2', source },
    { source },
  )
  assert.ok(prompt.includes(JSON.stringify(COUNTER.source)))
  assert.match(results.join(), /entry\.id is fixed.*,true$/)

  await save(web, { ...entry, purpose: 'Changed in another tab' })
  assert.partialDeepStrictEqual(await session.op('drafts.save', { requestId, enabled: true }), {
    saved: false,
    conflict: true,
  })
  assert.deepEqual([await states(session), await session.play('counter.next()')], [['pending'], ['1']])
  assert.partialDeepStrictEqual(
    await session.op('drafts.save', { requestId, enabled: true, overwrite: true }),
    {
      entry: { ...entry, source },
    },
  )
  assert.deepEqual([await savedIds(web), await session.play('counter.next()')], [['c-1'], ['101']])
})

test('a draft that clashes by the time it is saved stays, and can be saved disabled', async () => {
  const session = await web.newSession()
  const { requestId } = await ask(session, 'new count', COUNTER)
  await save(web, COUNTER)
  const refused = await session.op('drafts.save', { requestId, enabled: true })
  assert.match(refused.report.errors[0]?.message ?? '', /already given/)
  assert.ok((await session.op('drafts.save', { requestId, enabled: false })).saved)
  assert.equal((await savedIds(web)).length, 2)
})

test('a session without run_code is not asked for a draft', async () => {
  const session = await web.newSession(home.project, 'standard')
  assert.match((await session.command('/binding new count')).text ?? '', /no run_code/)
  const { requests } = await session.turn()
  assert.doesNotMatch(requests[0]?.messages.map(textOf).join() ?? 'requestId', /requestId/)
})

test('a damaged record is set aside, and its session goes on', async () => {
  const session = await web.newSession()
  await ask(session, 'new count', COUNTER)
  const file = join(home.path, 'cellar/dsh/web/sessions', `${session.id}.json`)
  const damaged = readFileSync(file, 'utf8').slice(0, -9)
  writeFileSync(file, damaged)
  await web.restart()
  assert.deepEqual([await session.play('6 * 7'), await states(session)], [['42'], []])
  assert.match(web.stderr, /cannot be read .* and is kept as/)
  assert.equal(readFileSync(`${file}.damaged`, 'utf8'), damaged)
})
