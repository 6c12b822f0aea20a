// Each revision of the protocol, spoken without an SDK.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Scratch } from '../common/scratch.ts'
import { rawServer } from './raw.ts'

for (const revision of ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25']) {
  test(`a client of ${revision} gets its own revision`, async (t) => {
    const { initialize, run, until } = rawServer(new Scratch(t))
    assert.equal(await initialize(revision), revision)
    run('cell', '1 + 1')
    const { result } = await until(({ id }) => id === 'cell')
    assert.deepEqual(result, { content: [{ type: 'text', text: '2' }], isError: false })
  })
}

test('a client of 2026-07-28 needs no handshake', async (t) => {
  const { run, until } = rawServer(new Scratch(t))
  const meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  }
  run('first', 'const kept = 1', meta)
  run('second', 'kept', meta)
  const { result } = await until(({ id }) => id === 'second')
  assert.deepEqual([result.resultType, result.content[0].text], ['complete', '1'])
})
