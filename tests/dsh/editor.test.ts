// The editor as a model meets it: the tool `toolbox`, under DSH's modes, sandbox and approvals.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { promptOf } from './rig/model.ts'
import { webSuite } from './rig/suite.ts'

const { home, web } = await webSuite()
const inProject = (name: string) => join(home.project, name)
const nativeSession = () => web.newSession(home.project, 'standard')
const toolbox = (fields: object) => ({ name: 'toolbox', arguments: { action: 'code', ...fields } })

test('in native mode the model reads each step as text', async () => {
  const session = await nativeSession()
  const path = 'src/native.ts'
  const [refused = '', , patched = '', line = '', invalid = '', , whole = ''] = await session.play(
    toolbox({ step: 'write', path, content: 'let a = 1\nlet b = )\n' }),
    toolbox({ step: 'write', path, content: 'let a = 1\nlet b = 2\n' }),
    toolbox({ step: 'patch', path, find: '2', replace: '"$&"' }),
    toolbox({ path, fromLine: 2, toLine: 2 }),
    toolbox({ step: 'validate', path, content: 'let a, a' }),
    toolbox({ step: 'revert', path }),
    toolbox({ step: 'read', path }),
  )
  assert.match(refused, /line 2, column 9: .*\n.*let b = \)/s)
  assert.doesNotMatch(patched, /Error|column/)
  assert.match(line, /\n\nlet b = "\$&"\n?$/)
  assert.match(invalid, /line 1, column \d/)
  assert.ok(whole.endsWith('\n\nlet a = 1\nlet b = 2\n'), whole)
  assert.equal(readFileSync(inProject(path), 'utf8'), 'let a = 1\nlet b = 2\n')
})

test('in a cell the results are objects, and a refused step throws', async () => {
  const session = await web.newSession()
  const [fields = '', thrown = '', topLevel = ''] = await session.play(
    `const code = (step, more) => tools.toolbox({ action: 'code', step, path: 'cell.json', ...more })
     const refused = await code('write', { content: '[1,]' })
     const forced = await code('write', { content: '[1,1,]', force: true })
     const patched = await code('patch', { find: '1,', replace: '', all: true })
     return [refused.written, refused.errors[0].line, forced.forced, patched.replaced, (await code('read')).content]`,
    `await code('patch', { find: 'absent', replace: '' }).catch(error => error.name)`,
    toolbox({ path: 'cell.json' }),
  )
  assert.deepEqual(JSON.parse(fields), [false, 1, true, 2, '[]'])
  assert.equal(thrown, 'ToolCallError')
  assert.equal(JSON.parse(topLevel).content, '[]')
})

test('wrong arguments are named, and a call cannot choose its own access', async () => {
  const session = await nativeSession()
  const [action = '', step = '', pathless = '', contentless = '', access = ''] = await session.play(
    toolbox({ action: 'load', path: 'a.js' }),
    toolbox({ step: 'delete', path: 'a.js' }),
    toolbox({}),
    toolbox({ step: 'write', path: 'a.js' }),
    toolbox({ step: 'write', path: 'a.js', content: '', access: 'danger-full-access' }),
  )
  assert.match(action, /^Error: .*action.*code/)
  assert.match(step, /^Error: .*step.*revert/)
  assert.match(pathless, /^Error: .*path/)
  assert.match(contentless, /^Error: .*content/)
  assert.match(access, /^Error: .*access/)
  assert.ok(!existsSync(inProject('a.js')))
})

test("each step obeys the session's permission mode", async () => {
  const session = await nativeSession()
  const outside = join(home.root, 'outside.txt')
  await session.play(toolbox({ step: 'write', path: 'kept.txt', content: 'kept' }))

  await session.command('/permission read-only')
  const [read = '', ...denials] = await session.play(
    toolbox({ path: 'kept.txt' }),
    toolbox({ step: 'write', path: 'kept.txt', content: 'lost', force: true }),
    toolbox({ step: 'patch', path: 'kept.txt', find: 'kept', replace: 'lost' }),
    toolbox({ step: 'revert', path: 'kept.txt' }),
  )
  assert.match(read, /\n\nkept$/)
  for (const denial of denials) assert.match(denial, /^Error: .*read-only.*sandbox_permissions/s)
  assert.equal(readFileSync(inProject('kept.txt'), 'utf8'), 'kept')

  await session.command('/permission workspace-write')
  const [, denied = ''] = await session.play(
    toolbox({ step: 'write', path: 'inside.txt', content: '' }),
    toolbox({ step: 'write', path: outside, content: '' }),
  )
  assert.match(denied, /^Error: .*workspace-write.*sandbox_permissions/s)
  assert.deepEqual([inProject('inside.txt'), outside].map(existsSync), [true, false])
})

for (const preset of ['standard', 'code']) {
  test(`wider access needs the user's approval, and lasts for one call (${preset})`, async (t) => {
    const session = await web.newSession(home.project, preset)
    await session.command('/permission read-only')
    const asked = await web.answerApprovals(t, 'rejected', 'allowed-once')
    const wider = { sandbox_permissions: 'workspace-write', justification: 'A test' }
    const paths = ['unexplained', 'rejected', 'allowed', 'after'].map((name) => `${preset}-${name}.txt`)
    const extras = [{ sandbox_permissions: 'workspace-write' }, wider, wider, {}]
    const [unexplained = '', rejected = ''] = await session.play(
      ...paths.map((path, i) => toolbox({ step: 'write', path, content: '', ...extras[i] })),
    )
    assert.match(unexplained, /justification/)
    assert.match(rejected, /the user rejected/)
    assert.deepEqual(asked, ['toolbox', 'toolbox'])
    assert.deepEqual(paths.map(inProject).map(existsSync), [false, false, true, false])
  })
}

test("one agent does not overwrite another's change that it has not read", async () => {
  const [first, second] = [await nativeSession(), await nativeSession()]
  const path = 'shared.txt'
  writeFileSync(inProject(path), 'original')
  await first.play(toolbox({ path }))
  await second.play(toolbox({ step: 'write', path, content: 'second' }))

  const [refused = ''] = await first.play(toolbox({ step: 'write', path, content: 'first' }))
  assert.match(refused, /changed/)
  assert.equal(readFileSync(inProject(path), 'utf8'), 'second')
  await first.play(toolbox({ path }), toolbox({ step: 'write', path, content: 'first' }))
  assert.equal(readFileSync(inProject(path), 'utf8'), 'first')
})

test('a subagent has the editor under the same name', async () => {
  const child = home.model.script(
    "(await tools.toolbox({ action: 'code', step: 'validate', path: 'a.ts', content: '' })).kind",
  )
  const parent = await web.newSession()
  await parent.play(
    `await tools.subagent({ description: 'Help', prompt: '${child.marker}', run_in_background: false })`,
  )
  assert.deepEqual(child.results, ['ts'])
  assert.doesNotMatch(web.stderr, /dsh-cellar/)
})

test("there is no editor for an agent without DSH's write tool, or while it is turned off", async (t) => {
  const minimal = await web.newSession(home.project, 'minimal')
  assert.doesNotMatch(promptOf((await minimal.turn()).requests[0]), /toolbox/)

  const session = await nativeSession()
  const isOffered = async () => /toolbox/.test(promptOf((await session.turn()).requests[0]))
  assert.equal(await isOffered(), true)
  await web.configure(t, { editorEnabled: false })
  assert.equal(await isOffered(), false)
  await web.configure(t, { editorEnabled: true })
  assert.equal(await isOffered(), true)
})
