// Unusual results of other servers' tools: each reaches the cell, or fails there with its cause.
import assert from 'node:assert/strict'
import { type TestContext, test } from 'node:test'
import { Scratch } from '../common/scratch.ts'
import { connectWith, failureOf, scriptedServer } from './connect.ts'

const start = (t: TestContext) =>
  connectWith(new Scratch(t), { scripted: scriptedServer('verbatim', 'echo', 'long') })

/** A call that is answered with the value of `expression`. */
const answeredWith = (expression: string) => `verbatim({ latin1: JSON.stringify(${expression}) })`

const ANSWERS: [name: string, result: string, shown: RegExp][] = [
  ['a byte that is not UTF-8', '{ content: [{ type: "text", text: "café" }] }', /^caf\ufffd$/],
  ['text and null', '{ content: [{ type: "text", text: "kept" }], structuredContent: null }', /^kept$/],
  [
    'an error with no text',
    '{ isError: true, content: [], structuredContent: { code: "quota" } }',
    /^ToolCallError: .*quota/,
  ],
  [
    'too many levels',
    '{ content: [], structuredContent: Array(200).fill().reduce((inner) => ({ inner }), {}) }',
    /^ToolCallError: .*nested/,
  ],
]

for (const [name, result, shown] of ANSWERS) {
  test(`a result with ${name} ends its call`, async (t) => {
    assert.match(await failureOf(await start(t), answeredWith(result)), shown)
  })
}

test('a request and a result may each have 20 MB', async (t) => {
  const client = await start(t)
  await client.call('edit_file', { step: 'write', path: 'a.txt', content: 'x'.repeat(20e6) })
  assert.equal(await client.run('require("fs").statSync("a.txt").size'), '20000000')
  const long = await client.run('(await tools.long({ length: 20e6 })).length')
  assert.equal(long, '20000000')
})

test('a number keeps its last digit on the way to a server and back', async (t) => {
  const client = await start(t)
  assert.equal(
    await client.run('(await tools.echo({ n: 1.0715660391465826e-75 })).args.n'),
    '1.0715660391465826e-75',
  )
})

test('an image that a client or model would refuse stays in the cell', async (t) => {
  const client = await start(t)
  const { text, images } = await client.call('run_code', {
    code: `
      const draw = async (mimeType, length) =>
        (await tools.${answeredWith('{ content: [{ type: "image", mimeType, data: "A".repeat(length) }] }')})[0].data.length
      return [await draw('image/svg+xml', 4), await draw('image/png', 3e6), await draw('image/png', 3e6), await draw('image/jpeg', 8)]`,
  })
  assert.equal(text, '[4,3000000,3000000,8]')
  assert.deepEqual(
    images.map(({ data }) => data.length),
    [3e6, 8],
  )
})
