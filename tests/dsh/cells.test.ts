// What the model is shown for its cells, tool calls and near misses.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { API_KEY } from './rig/home.ts'
import { webSuite } from './rig/suite.ts'
import { until } from './rig/web.ts'

const { home, web } = await webSuite(`
llm-deepseek:
  models: [{ id: deepseek-v4-flash, inputModalities: [text, image] }]
`)
writeFileSync(join(home.project, 'note.txt'), 'first line\n')

describe('cells', () => {
  test('the server starts when an agent that has run_code first needs it', async () => {
    await (await web.newSession(home.project, 'standard')).play()
    const session = await web.newSession()
    assert.equal(web.serverPid, undefined)
    assert.deepEqual(await session.play('1 + 1'), ['2'])
    assert.notEqual(web.serverPid, undefined)
  })

  test('logs, JSON and other values are all shown', async () => {
    const session = await web.newSession()
    const shown = await session.play(
      'enum Side { Left, Right }',
      "console.log('side', Side.Right, '中文'); ({ a: [1] })",
      "new Map([['a', 1n]])",
      'null',
      '-0',
    )
    assert.deepEqual(shown, [
      '(run_code completed with no output)',
      'side 1 中文\n{\n  "a": [\n    1\n  ]\n}',
      "Map(1) { 'a' => 1n }",
      'null',
      '-0',
    ])
  })

  test('a failed cell shows its diagnostic and output, and keeps its finished work', async () => {
    const session = await web.newSession()
    const [thrown = '', unparsed = '', kept] = await session.play(
      "const kept = 5\nconsole.log('before')\nthrow new RangeError('too far')",
      'const = 1',
      'kept',
    )
    assert.match(thrown, /^Error: code run failed \(exception\): .*too far.*:3:.*Captured output:\nbefore$/s)
    assert.match(unparsed, /^Error: code run failed \(exception\): .*:1:7/s)
    assert.equal(kept, '5')
  })

  test('each session has its own REPL, in its own folder', async () => {
    const elsewhere = join(home.root, 'elsewhere')
    mkdirSync(elsewhere)
    const [first, second] = [await web.newSession(), await web.newSession(elsewhere)]
    assert.deepEqual(await first.play('const mine = 1; process.cwd()'), [home.project])
    assert.deepEqual(await second.play('typeof mine', 'process.cwd()'), ['undefined', elsewhere])
  })

  test("the model's API key is not in the environment", async () => {
    const session = await web.newSession()
    const [env = ''] = await session.play('JSON.stringify(process.env)')
    assert.equal(JSON.parse(env).DEEPSEEK_BASE_URL, home.model.url)
    assert.ok(!env.includes(API_KEY))
  })
})

describe('tools', () => {
  test('a function from an earlier turn calls the tools of the current cell', async () => {
    const session = await web.newSession()
    await session.play(
      "const firstLine = async () => (await tools.read({ file_path: 'note.txt' })).lines[0].text",
    )
    const shown = await session.play('(await Promise.all([firstLine(), firstLine()])).join()')
    assert.deepEqual(shown, ['first line,first line'])
  })

  test("an argument that is too deep for DSH's log is refused, and the session goes on", async () => {
    const session = await web.newSession()
    const call = (levels: number) => `var deep = []; for (let i = 2; i < ${levels}; i++) deep = [deep]
      await tools.glob({ pattern: '*.none', deep }).then(() => 'called', (error) => error.message)`
    const [within, over = ''] = await session.play(call(500), call(1990))
    assert.equal(within, 'called')
    assert.match(over, /nested over 500 deep/)
  })

  test('a failed tool throws ToolCallError', async () => {
    const session = await web.newSession()
    const [shown = ''] = await session.play(`
      await tools.read({ file_path: 'absent.txt' }).catch(
        (error) => [error instanceof ToolCallError, error.toolName, error.message].join(' '))`)
    assert.match(shown, /^true read .*absent\.txt/)
  })

  test('sessions that run at once each reach their own tools', async () => {
    const folders = ['left', 'right'].map((name) => join(home.root, name))
    const cell = `
      const seen = new Set()
      for (let i = 0; i < 3; i++) {
        seen.add((await tools.bash({ command: 'pwd', description: 'Show the folder' })).stdout.text.trim())
      }
      return [...seen].join()`
    const shown = await Promise.all(
      folders.map(async (folder) => {
        mkdirSync(folder)
        return (await web.newSession(folder)).play(cell)
      }),
    )
    assert.deepEqual(shown.flat(), folders)
  })

  test('a tool that needs no argument can be called with none', async () => {
    const session = await web.newSession()
    const [bare, lacking = ''] = await session.play('(await tools.job_list()).length', 'await tools.read()')
    assert.equal(bare, '0')
    assert.match(lacking, /missing required property "file_path"/)
  })

  test("a tool's image reaches the model from every kind of cell", async () => {
    const pixel =
      'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
    writeFileSync(join(home.project, 'pixel.png'), pixel, 'base64')
    const code = "await tools.read_image({ file_path: 'pixel.png' }); 'first'"
    const { requests } = await (await web.newSession()).turn(
      code,
      { name: 'run_code', arguments: { code } },
      { name: 'edit_run_code', arguments: { edits: [{ old_string: 'first', new_string: 'second' }] } },
      "await tools.edit_run_code({ edits: [{ old_string: 'second', new_string: 'third' }] })",
      `await code.run(${JSON.stringify({ code, description: 'Look' })})`,
    )
    const images = requests.map((request) => JSON.stringify(request).split('data:image/png').length - 1)
    assert.deepEqual(images, [0, 1, 2, 3, 4, 5])
  })

  test('half a surrogate pair in a cell does not break the connection', async () => {
    const session = await web.newSession()
    assert.deepEqual(await session.play("'a\ud83db'.length"), ['3'])
  })
})

describe('the globals of a cell', () => {
  test("capabilities has DSH's tools with both their schemas", async () => {
    const session = await web.newSession()
    const [tree = '', found, read = '', searched] = await session.play(
      '(await capabilities.tree())[0].members',
      "(await capabilities.find('edit run code'))[0].symbol",
      "(await capabilities.inspect({ symbols: ['tools.read'] })).symbols[0]",
      "(await capabilities.search({ query: 'search file contents with a regular expression' })).matches[0].symbol",
    )
    const members = JSON.parse(tree)
    assert.ok(members.includes('bash') && !members.includes('run_code'))
    assert.equal(found, 'tools.edit_run_code')
    assert.partialDeepStrictEqual(JSON.parse(read), {
      parameters: { required: ['file_path'] },
      returns: { properties: { lines: { type: 'array' } } },
    })
    assert.equal(searched, 'tools.grep')
  })

  test('code.run starts empty, and has the tools', async () => {
    const code = "console.log(typeof outer); (await tools.read({ file_path: 'note.txt' })).lines[0].text"
    const [shown = ''] = await (await web.newSession()).play(
      `const outer = 1; await code.run(${JSON.stringify({ code, description: 'Read' })})`,
    )
    assert.deepEqual(JSON.parse(shown), { logs: ['undefined'], result: 'first line' })
  })

  test('repl lists variables and goes back to a checkpoint', async () => {
    const [, , listed = ''] = await (await web.newSession()).play(
      "let n = 1; await repl.state({ action: 'save', name: 'one' })",
      "n = 2; const later = 3; await repl.state({ action: 'restore', name: 'one' })",
      'await repl.bindings()',
    )
    assert.deepEqual(JSON.parse(listed), [{ name: 'n', kind: 'variable', preview: '1' }])
  })
})

describe('permission modes', () => {
  test('a change applies to the next cell and keeps the state', async () => {
    const session = await web.newSession()
    await session.play(`
      import { writeFileSync } from 'node:fs'
      const canWrite = (path) => { try { writeFileSync(path, ''); return true } catch { return false } }`)
    const probe = "[canWrite('inside.txt'), canWrite('../outside.txt')].join()"

    await session.command('/permission read-only')
    assert.deepEqual(await session.play(probe), ['false,false'])
    assert.ok(!existsSync(join(home.project, 'inside.txt')))
    await session.command('/permission workspace-write')
    assert.deepEqual(await session.play(probe), ['true,false'])
    assert.ok(!existsSync(join(home.root, 'outside.txt')))
    await session.command('/permission danger-full-access')
    assert.deepEqual(await session.play(probe), ['true,true'])
  })

  test('a narrower mode also holds for a cell that is waiting, and ends wider children', async () => {
    const session = await web.newSession()
    const [pid] = await session.play("require('node:child_process').spawn('sleep', ['600']).pid")
    const script = await session.beginStuck(
      "const fs = require('node:fs')",
      `while (!fs.existsSync('narrowed')) await new Promise((resolve) => setTimeout(resolve, 10))
       fs.writeFileSync('too-late.txt', '')`,
    )
    await session.command('/permission read-only')
    await until('the child has ended', () => spawnSync('ps', ['-p', String(pid)]).status === 1)
    writeFileSync(join(home.project, 'narrowed'), '')
    assert.match((await session.finish(script)).results.join(), /EACCES.*read-only/)
    assert.ok(!existsSync(join(home.project, 'too-late.txt')))
  })

  test('a narrower mode also holds for an edit that a waiting cell has scheduled', async () => {
    const session = await web.newSession()
    const script = await session.begin(
      "const fs = require('node:fs'); fs.writeFileSync('in-time.txt', '')",
      `await tools.edit_run_code({ edits: [{ old_string: 'in-time', new_string: 'edited-late' }] })
       fs.writeFileSync('scheduled', '')
       while (!fs.existsSync('go-on')) await new Promise((resolve) => setTimeout(resolve, 10))`,
    )
    await until('the edit is scheduled', () => existsSync(join(home.project, 'scheduled')))
    await session.command('/permission read-only')
    writeFileSync(join(home.project, 'go-on'), '')
    assert.match((await session.finish(script)).results.join(), /EACCES.*read-only/)
    assert.ok(!existsSync(join(home.project, 'edited-late.txt')))
  })
})

describe('call tolerance', () => {
  test('run_code needs no description, and its record is unchanged', async () => {
    const session = await web.newSession()
    const sent = [{ code: 'let n = 1; n' }, { code: '++n', description: ' ' }]
    const steps = sent.map((args) => ({ name: 'run_code', arguments: args }))
    const { results, calls } = await session.turn(...steps)
    assert.deepEqual(results, ['1', '2'])
    assert.deepEqual(
      calls.map((call) => JSON.parse(call.arguments)),
      sent,
    )
  })

  test('a host tool called at top level becomes a cell', async () => {
    const session = await web.newSession()
    const content = `"quoted" \\ \`\${x}\`\n`
    const write = { name: 'write', arguments: { file_path: 'made.txt', content } }
    const { results, calls } = await session.turn(write)
    assert.equal(JSON.parse(results[0] ?? '').operation, 'create')
    assert.equal(readFileSync(join(home.project, 'made.txt'), 'utf8'), content)
    assert.equal(calls[0]?.name, 'run_code')
    assert.match(JSON.parse(calls[0].arguments).code, /^return await tools\.write\(\{/)
  })

  test('the permission mode still applies to a repaired call', async () => {
    const session = await web.newSession()
    await session.command('/permission read-only')
    const [shown = ''] = await session.play({
      name: 'write',
      arguments: { file_path: 'no.txt', content: '' },
    })
    assert.match(shown, /denied under read-only mode/)
    assert.ok(!existsSync(join(home.project, 'no.txt')))
  })

  test('a repaired call waits for approval, and runs only if it is given', async (t) => {
    const session = await web.newSession()
    await session.command('/permission read-only')
    const asked = await web.answerApprovals(t, 'rejected', 'allowed-once')
    const write = (file_path: string) => ({
      name: 'write',
      arguments: { file_path, content: '', sandbox_permissions: 'workspace-write', justification: 'A test' },
    })
    const [refused = '', allowed = ''] = await session.play(write('refused.txt'), write('allowed.txt'))
    assert.deepEqual(asked, ['write', 'write'])
    assert.match(refused, /rejected/)
    assert.equal(JSON.parse(allowed).operation, 'create')
    assert.ok(!existsSync(join(home.project, 'refused.txt')))
  })

  test("an unknown tool or wrong arguments get DSH's own error", async () => {
    const session = await web.newSession()
    const [unknown = '', wrong = '', codeless = ''] = await session.play(
      { name: 'teleport', arguments: {} },
      { name: 'read', arguments: { file_path: 7 } },
      { name: 'run_code', arguments: {} },
    )
    assert.match(unknown, /unknown tool "teleport"/)
    assert.match(wrong, /only `run_code` is callable directly/)
    assert.match(codeless, /missing required property "code"/)
  })

  test('one surplus brace is dropped, and other malformed JSON runs nothing', async () => {
    const session = await web.newSession()
    const shown = await session.play(
      { name: 'run_code', arguments: '{"code":"let n = 1; n"}}' },
      { name: 'read', arguments: '{"file_path":"note.txt"}}\n' },
      { name: 'run_code', arguments: '{"code":"n = 2","description":"Test"}}}' },
      { name: 'run_code', arguments: '{"code":"n = 3","description":"Te' },
      'n',
    )
    assert.equal(shown[0], '1')
    assert.match(shown[1] ?? '', /"text": "first line"/)
    for (const refused of shown.slice(2, 4)) assert.match(refused, /invalid arguments/)
    assert.equal(shown[4], '1')
  })
})
