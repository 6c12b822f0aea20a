// The limits in docs/limits.md: passing one gets a refusal that names it, and costs no variable.
// Those on a line, a cell's source, time and the size of a result are tested in tests/all.
import assert from 'node:assert/strict'
import { truncateSync } from 'node:fs'
import { test } from 'node:test'
import type { RunParams } from '../../dsh-plugin/src/cellar/protocol.ts'
import { messageOf } from '../../dsh-plugin/src/errors.ts'
import { Scratch } from '../common/scratch.ts'

/** Each refusal must come within this much memory, and not by running out of it. */
const CAP = { maxMemoryMb: 256, timeoutMs: 60_000 }

const nested = (depth: number) => `Array.from({ length: ${depth} }).reduce((inner) => [inner], 0)`
const RUNS_ITSELF =
  '(function again() { return code.run({ code: "(" + again + ")()", description: "again" }) })()'

const CELLS: [limit: string, params: Partial<RunParams>, refusal: RegExp][] = [
  ['memory', { code: 'new Uint8Array(1e9).fill(1)' }, /256 MiB|allocation failed/],
  ['a name', { session: 'x'.repeat(4097) }, /4,?096/],
  ['a label', { label: 'x'.repeat(1025) }, /1,?024/],
  [
    'checkpoints',
    { code: 'for (let n = 0; n < 257; n++) await repl.state({ action: "save", name: "c" + n })' },
    /256/,
  ],
  ['calls', { code: '(function deeper() { [0].forEach(deeper) })()' }, /RangeError: Maximum call stack/],
  ['nested runs', { code: RUNS_ITSELF }, /code\.run is nested too deeply/],
  ['a nested result', { code: nested(2001) }, /PTC-O001.*2,?000/],
  ['a nested argument', { code: `tools.echo({ a: ${nested(2001)} })` }, /ToolCallError.*2,?000/],
  ['nesting for JSON.stringify', { code: `JSON.stringify(${nested(10_002)})` }, /RangeError/],
  ['nested groups', { code: 'RegExp("(".repeat(1e5) + ")".repeat(1e5))' }, /SyntaxError/],
  ['a whole file', { code: 'require("fs").readFileSync("huge.json")' }, /EFBIG/],
  ['a string by repeat', { code: '"x".repeat(2 ** 29)' }, /RangeError: Invalid string length/],
  ['a string by padding', { code: '"x".padEnd(2 ** 29)' }, /RangeError: Invalid string length/],
  [
    'a string by joining',
    { code: 'Array(600).fill("x".repeat(1e6)).join()' },
    /RangeError: Invalid string length/,
  ],
]

test('limits', async (t) => {
  const scratch = new Scratch(t)
  const client = scratch.serve()
  truncateSync(scratch.write('huge.json', ''), 300 << 20)
  const run = (params: Partial<RunParams>) =>
    client.run({ session: 's', code: '1', cwd: scratch.path, tools: [{ name: 'echo' }], ...CAP, ...params })
  await run({ code: 'const kept = 42' })

  for (const [limit, params, refusal] of CELLS) {
    await t.test(limit, async () => {
      assert.match(await run(params).then(({ error }) => error?.message ?? 'no refusal', messageOf), refusal)
      assert.equal((await run({ code: 'kept' })).value, 42)
    })
  }

  await t.test('nesting that is shown', async () => {
    const { logs } = await run({ code: `console.dir(${nested(600)}, { depth: null })` })
    assert.match(logs.join(), /\[(Array|Object)\]/)
  })

  await t.test('the editor', async () => {
    const validate = (fields: object) =>
      client
        .request('code', { step: 'validate', cwd: scratch.path, ...fields })
        .then(JSON.stringify, messageOf)
    assert.match(await validate({ path: 'huge.json' }), /32 MiB/)
    assert.match(await validate({ path: 'a.ts', content: '['.repeat(1e6) }), /too deep/)
    assert.match(await validate({ path: 'a.ts', content: '[]' }), /"ok":true/)
  })
})
