// Settings: changed while DSH runs, refused when wrong, and taken over from PTC Plus.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { parse } from 'yaml'
import { promptOf } from './rig/model.ts'
import { webSuite } from './rig/suite.ts'
import { until } from './rig/web.ts'

const PTC_PLUS = `
ptc-plus:
  enabled: false
  maxNestedRunCodeDepth: 1
  maxOldGenerationSizeMb: 300
  maxValueNodes: 5
  computeMs: soon
  looseTopLevelRedeclarations: false
  looseTopLevelFunctionClassRedeclarations: false
  autoSplitRedeclarations: false
cellar:
  maxValueNodes: 500
`
const { home, web } = await webSuite(PTC_PLUS)
const settingsFile = join(home.path, 'settings.yaml')
const saved = () => parse(readFileSync(settingsFile, 'utf8'))

test('the settings of PTC Plus are taken over once', async () => {
  await until('they are saved', () => 'maxMemoryMb' in saved().cellar)
  assert.deepEqual(saved().cellar, {
    bindingUpdates: 'protected',
    maxMemoryMb: 600,
    maxNestedRunCodeDepth: 1,
    maxValueNodes: 500,
  })
  assert.deepEqual(saved()['ptc-plus'], parse(PTC_PLUS)['ptc-plus'])
  assert.match(web.stderr, /did not take over a setting: ptc-plus\.computeMs must be an integer/)
  const [, refused = ''] = await (await web.newSession()).play('const a = 1', 'const a = 2')
  assert.match(refused, /PTC-N001/)

  await web.api('settings.replace', { ns: 'cellar', section: {} })
  await web.stop()
  await web.start()
  assert.equal((await (await web.newSession()).play('const a = 1', 'const a = 2; a'))[1], '2')
})

describe('a change applies from the next cell, and keeps the state', () => {
  const nested = `await code.run({ code: "await code.run({ code: '1', description: '' })", description: '' })`
  const changes: [object, string, RegExp][] = [
    [{ bindingUpdates: 'protected' }, 'const kept = 2', /PTC-N001/],
    [{ computeMs: 50 }, 'for (;;) {}', /computing for 50 ms/],
    [{ maxWallMs: 300 }, 'await new Promise((done) => setTimeout(done, 1e6))', /timed out after 300 ms/],
    [
      { maxMemoryMb: 64 },
      "{ const all = []; for (;;) all.push('x'.repeat(1e6) + all.length) }",
      /the limit is 64 MiB/,
    ],
    [{ maxNestedRunCodeDepth: 1 }, nested, /CodeExecutionError/],
    [{ maxOutputBytes: 2000 }, "console.log('x'.repeat(9000))", /^x{1,2000}[^x].*x$/s],
    [{ maxValueNodes: 2 }, '[{}, {}, {}]', /PTC-O001/],
    [{ maxValueEdges: 2 }, '({ a: 1, b: 2, c: 3 })', /PTC-O001/],
    [{ maxValueArrayLength: 2 }, '[1, 2, 3]', /PTC-O001/],
    [{ maxValueBigIntDigits: 2 }, '10n ** 50n', /PTC-O001/],
  ]
  for (const [patch, cell, expected] of changes) {
    test(JSON.stringify(patch), async (t) => {
      const session = await web.newSession()
      await session.play('const kept = 1')
      await web.configure(t, patch)
      const [shown = '', kept] = await session.play(cell, 'kept')
      assert.match(shown, expected)
      assert.equal(kept, '1')
    })
  }
})

test('call repairs can be turned off', async (t) => {
  await web.configure(t, { autoDescribeRunCode: false, canonicalizeToolCalls: false })
  const [undescribed = '', direct = ''] = await (await web.newSession()).play(
    { name: 'run_code', arguments: { code: '1' } },
    { name: 'glob', arguments: { pattern: '*' } },
  )
  assert.match(undescribed, /missing required property "description"/)
  assert.match(direct, /only `run_code` is callable directly/)
})

test('without durableReplay, variables last in memory only', async (t) => {
  await web.configure(t, { durableReplay: false })
  const session = await web.newSession()
  assert.equal((await session.play('const a = 1', 'a'))[1], '1')
  assert.ok(!(await home.storedRepls()).includes(session.id))
  const fork = await (await session.fork()).turn('typeof a')
  assert.match(fork.results[0] ?? '', /are gone \(durableReplay is off\)\nundefined$/)
  assert.equal(fork.notices(/has no variables/).length, 1)
  await web.configure(t, { durableReplay: true })
  assert.equal((await session.play('a'))[0], '1')
  assert.ok((await home.storedRepls()).includes(session.id))
})

test("enabled: false gives back DSH's runtime and prompt, until it is undone", async (t) => {
  const session = await web.newSession()
  await session.play('const kept = 1')
  await web.configure(t, { enabled: false })
  const undescribed = { name: 'run_code', arguments: { code: 'return 1' } }
  const stock = await session.turn('return typeof kept', undescribed, {
    name: 'edit_run_code',
    arguments: {},
  })
  assert.equal(stock.results[0], 'undefined')
  assert.match(stock.results[1] ?? '', /missing required property "description"/)
  assert.match(stock.results[2] ?? '', /unknown tool "edit_run_code"/)
  assert.match(promptOf(stock.requests[0]), /body of an async/)
  assert.doesNotMatch(promptOf(stock.requests[0]), /REPL\b|edit_run_code/)
  await web.configure(t, { enabled: true })
  assert.deepEqual(await session.play('kept'), ['1'])
})

describe('a bad value', () => {
  test('is refused by name, and nothing is saved', async () => {
    const mistakes = {
      computeMs: 0,
      maxWallMs: 2 ** 31,
      maxValueNodes: 1.5,
      enabled: 'no',
      bindingUpdates: 'loose',
    }
    for (const [key, value] of Object.entries({ ...mistakes, computeMS: 5 })) {
      const update = web.api('settings.update', { ns: 'cellar', patch: { tipsEnabled: false, [key]: value } })
      await assert.rejects(update, new RegExp(`cellar\\.${key} (must be|is not a setting)`))
    }
    assert.deepEqual(saved().cellar, {})
  })

  test('in the file is reported, and the last good settings stay', async () => {
    const session = await web.newSession()
    const write = (limit: string) =>
      home.writeSettings(`agent-presets: { default: code }\ncellar: { maxValueArrayLength: ${limit} }\n`)
    const isLimited = async () => /PTC-O001/.test((await session.play('[1, 2, 3]')).join())
    write('2')
    await until('the file has been read', isLimited)
    write('many')
    await until('the value is reported', () =>
      /cellar\.maxValueArrayLength must be .* not "many"/.test(web.stderr),
    )
    assert.ok(await isLimited())
    write('1000000')
    await until('the file has been read', async () => !(await isLimited()))
  })
})

describe('Cordis tools', () => {
  const names = "Object.keys(tools).filter((name) => name.startsWith('cordis_')).length > 0"
  const inspect = `(await tools.cordis_inspect_list()).providers.some(({ id }) => id === 'Builtin')`

  test('come and go with their setting, skill included', async (t) => {
    const [session, other] = [await web.newSession(), await web.newSession()]
    const skill =
      "(await tools.skill({ name: 'cordis-plugin-development' }).catch(() => ({}))).name ?? 'none'"
    assert.deepEqual(await session.play(names, skill), ['false', 'none'])

    await web.configure(t, { cordisToolsEnabled: true })
    const query = `await tools.cordis_inspect_query({ platform: 'host', provider: 'Builtin', method: 'listBuiltins' })`
    const on = await session.turn(inspect, skill, `JSON.stringify(${query}).includes('builtins')`)
    assert.deepEqual(on.results, ['true', 'cordis-plugin-development', 'true'])
    assert.match(promptOf(on.requests[0]), /cordis_define:/)
    assert.equal(new Set(on.requests.map(promptOf)).size, 1)
    assert.deepEqual(await other.play(inspect), ['true'])

    await web.configure(t, { cordisToolsEnabled: false })
    const off = await session.turn(names, skill)
    assert.deepEqual(off.results, ['false', 'none'])
    assert.doesNotMatch(promptOf(off.requests[0]), /cordis_define/)
  })

  test("stay away from other agents, and leave DSH's own preset working", async (t) => {
    await web.configure(t, { cordisToolsEnabled: true })
    const standard = await (await web.newSession(home.project, 'standard')).turn()
    assert.doesNotMatch(promptOf(standard.requests[0]), /cordis_define/)
    const own = await web.newSession(home.project, 'cordis')
    assert.match((await own.play({ name: 'cordis_inspect_list', arguments: {} })).join(), /Builtin/)
  })

  test('after a resume, the model is told that old ids may be dead', async (t) => {
    await web.configure(t, { cordisToolsEnabled: true })
    const session = await web.newSession()
    assert.deepEqual((await session.turn(inspect)).notices(/Cordis plugin and package ids/), [])
    await web.stop()
    await web.start()
    assert.equal((await session.turn(inspect, '1')).notices(/Cordis plugin and package ids/).length, 1)
  })
})
