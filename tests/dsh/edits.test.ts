// `edit_run_code`, and what the model is shown when its cells keep failing.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { promptOf } from './rig/model.ts'
import { webSuite } from './rig/suite.ts'

const { home, web } = await webSuite()

const edit = (args: object | string) => ({ name: 'edit_run_code', arguments: args })
const change = (old_string: string, new_string: string) => ({ edits: [{ old_string, new_string }] })
const inCell = (args: object) => `await tools.edit_run_code(${JSON.stringify(args)})`

describe('edit_run_code at top level', () => {
  test('runs the whole edited cell, which becomes the next target', async () => {
    const session = await web.newSession()
    const regex = { pattern: '(\\d) \\* (\\d)', flags: '', replacement: '$2 ** $1', expected_matches: 1 }
    const { results, calls, requests } = await session.turn(
      'let runs = 0',
      "console.log('run', ++runs); sx * 7",
      edit(change('sx', '2')),
      edit({ regex_edits: [regex] }),
      edit(change('7', 'nil')),
    )
    assert.deepEqual(results.slice(2, 4), ['{"edited":true}\nrun 2\n14', '{"edited":true}\nrun 3\n49'])
    assert.match(results[4] ?? '', /^\{"edited":true\}\n.*nil is not defined.*run 4$/s)
    assert.equal(calls[2]?.name, 'edit_run_code')
    assert.deepEqual(
      requests[0]?.tools?.map((tool) => tool.function.name),
      ['run_code', 'edit_run_code'],
    )
    assert.equal(new Set(requests.map(promptOf)).size, 1)
  })

  test('a corrected function applies to the calls above it, as it does from inside a cell', async () => {
    const session = await web.newSession()
    const shown = await session.play(
      'const n = f(); function f() { return 1 }; n',
      edit(change('1', '2')),
      inCell(change('2', '3')),
    )
    assert.deepEqual(
      shown.map((text) => text.at(-1)),
      ['1', '2', '3'],
    )
  })

  test('a wrong edit says why, runs nothing and keeps the target', async () => {
    const regex = { pattern: 'a', flags: '', replacement: 'b', expected_matches: 9 }
    const mistakes: [object | string, RegExp][] = [
      [{}, /exactly one of edits and regex_edits/],
      [change('absent', ''), /edits\[0\]\.old_string does not occur/],
      [change('a', 'b'), /occurs more than once/],
      [{ edits: [{ old_string: '+ 1' }] }, /missing field `new_string`/],
      [{ edits: Array(17).fill(change('+ 1', '').edits[0]) }, /1 to 16 items/],
      [{ regex_edits: [regex] }, /expected 9 matches, found 2/],
      [{ regex_edits: [{ ...regex, pattern: '(-+)+!' }] }, /100 ms/],
      [{ ...change('+ 1', ''), code: '' }, /unknown key "code"/],
      [{ ...change('+ 1', ''), expected_target_call_seq: -1 }, /an integer, 0 or more/],
      [{ ...change('+ 1', ''), expected_target_call_seq: 0 }, /the last cell is call \d+, not 0/],
      ['{"edits": [', /must be a JSON object/],
    ]
    const session = await web.newSession()
    const wrong = mistakes.map(([args]) => edit(args))
    const [, , ...shown] = await session.play(
      'let a = 0',
      `a = a + 1 // ${'-'.repeat(60)}`,
      ...wrong,
      edit(change('+ 1', '+ 10')),
    )
    for (const [index, [, reason]] of mistakes.entries()) {
      const answer = JSON.parse(shown[index] ?? '')
      assert.equal(answer.edited, false)
      assert.match(answer.reason, reason)
    }
    assert.equal(shown.at(-1), '{"edited":true}\n11')
  })

  test('a cell of an earlier turn is no target, and a fork has what an edit made', async () => {
    const session = await web.newSession()
    await session.play('const n = 1', edit(change('1', '2')))
    const [refused = ''] = await session.play(edit(change('2', '3')))
    assert.match(refused, /this turn has no cell to edit/)
    assert.deepEqual(await (await session.fork()).play('n'), ['2'])
  })

  test('does not open the top level to other tools', async (t) => {
    await web.configure(t, { canonicalizeToolCalls: false })
    const session = await web.newSession()
    const write = { name: 'write', arguments: { file_path: 'smuggled.txt', content: '' } }
    const [, edited, beside = '', later = ''] = await session.play(
      '1',
      [edit(change('1', '2')), write],
      write,
    )
    assert.equal(edited, '{"edited":true}\n2')
    for (const refusal of [beside, later]) assert.match(refusal, /call `write` from inside a `run_code`/)
    assert.ok(!existsSync(join(home.project, 'smuggled.txt')))
  })

  test('a subagent can edit, and a tool can end its turn from the edited cell', async () => {
    const cell = 'await tools.structured_output({ n: six * 7 })'
    const child = home.model.script(cell, edit(change('six', '6')), "'the turn went on'")
    const schema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] }
    const script = `return await agent('${child.marker}', { schema: ${JSON.stringify(schema)} })`
    const workflow = JSON.stringify({ meta: { name: 'ask', description: 'Ask for a number' }, script })
    const parent = await web.newSession()
    assert.deepEqual(await parent.play(`(await tools.workflow(${workflow})).result.n`), ['42'])
    assert.equal(child.requests.length, 2)
  })
})

describe('tools.edit_run_code', () => {
  test('schedules the edited cell, and reports it after the calling one', async () => {
    const session = await web.newSession()
    const [, first = '', second] = await session.play(
      "console.log('order', order); 1",
      `const answer = ${inCell(change('; 1', '; 2'))}; const order = 'after'; console.log(answer)`,
      edit(change('; 2', '; 3')),
    )
    assert.match(
      first,
      /^\{ accepted: true, scheduled: true, target_call_seq: \d+ \}\n\{"edited":true\}\norder after\n2$/,
    )
    assert.equal(second, '{"edited":true}\norder after\n3')
    assert.deepEqual(await (await session.fork()).play('order'), ['after'])
  })

  test('a rejected edit, a second edit and a failed caller run nothing more', async () => {
    const session = await web.newSession()
    const [, , rejected = '', failed = '', twice = '', total] = await session.play(
      'let total = 0',
      'total += 1',
      inCell(change('absent', '')),
      `${inCell(change('1', '10'))}; throw new Error('stop')`,
      `${inCell(change('1', '100'))}; (${inCell(change('1', '1000'))}).reason`,
      'total',
    )
    assert.partialDeepStrictEqual(JSON.parse(rejected), { accepted: false, scheduled: false })
    assert.match(failed, /stop.*the edited cell did not run/s)
    assert.equal(twice, 'this cell has scheduled an edit already\n{"edited":true}\n101')
    assert.equal(total, '101')
  })

  test('a fork has the state after the edited cell, not after its caller', async () => {
    const session = await web.newSession()
    await session.play('const n = 1', inCell(change('1', '2')))
    assert.deepEqual(await (await session.fork()).play('n'), ['2'])
  })
})

describe('diagnostics', () => {
  const unclosed = { 'Math.max(1, [2, 3].length': '2', "'a' + 'b": 'ab', 'String(`x${1}y': 'x1y' }
  for (const [cell, value] of Object.entries(unclosed)) {
    test(`the hint for ${cell} is an edit that works`, async () => {
      const session = await web.newSession()
      const followHint = (results: string[]) =>
        edit(/edit_run_code\((\{.*\})\)/.exec(results[0] ?? '')?.[1] ?? '')
      const [hint = '', followed, repeated = ''] = await session.play(cell, followHint, followHint)
      assert.match(hint, /PTC-C001.*"expected_target_call_seq":\d+/s)
      assert.equal(followed, `{"edited":true}\n${value}`)
      assert.match(repeated, /"edited":false.*the last cell is call/)
    })
  }

  test('a failed cell names what it left stale, and the third one alike is pointed out', async () => {
    const session = await web.newSession()
    const failing = 'const rows = null.rows; const count = 1'
    const [, first = '', second = '', third = ''] = await session.play(
      'const rows = []',
      failing,
      failing,
      failing,
    )
    assert.match(first, /stale: rows .*undeclared: count/s)
    assert.doesNotMatch(second, /PTC-W002/)
    assert.match(third, /warning\[PTC-W002\]/)
  })
})

describe('tips', () => {
  const missingFile = "require('node:fs').readFileSync('absent')"

  test('follow repeated name errors, keep their distance, and grow', async () => {
    const session = await web.newSession()
    const script = await session.turn(...Array(5).fill('absent'))
    const counts = script.requests.map((request) => JSON.stringify(request).split('Tip: ').length - 1)
    assert.deepEqual(counts, [0, 0, 1, 1, 1, 2])
    const [brief = '', detailed = ''] = script.notices(/^Tip: /)
    assert.match(brief, /repl\.bindings\(\)/)
    assert.ok(detailed.startsWith(`${brief} `))
    assert.match(script.results[2] ?? '', /warning\[PTC-W001\]/)
  })

  test('follow a missing path, as the settings say', async (t) => {
    const session = await web.newSession()
    await web.configure(t, { tipCooldownMessages: 1, tipEscalationFailures: 1 })
    const tips = (await session.turn(missingFile, missingFile, '1', missingFile, 'null.x')).notices(/^Tip: /)
    assert.deepEqual(
      tips.map((tip) => tip.includes('process.cwd()')),
      [false, true, false],
    )
    await web.configure(t, { tipsEnabled: false })
    assert.deepEqual((await session.turn(missingFile)).notices(/^Tip: /), [])
  })
})
