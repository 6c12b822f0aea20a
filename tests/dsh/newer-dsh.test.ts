// The adapter against the shapes that newer DSH versions publish. None of those versions is run here.
import assert from 'node:assert/strict'
import { Readable } from 'node:stream'
import { test } from 'node:test'
import { Context, Service } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { StreamChunk } from '@deepseek-ai/dsh-llm'
import { ownerOf } from '../../dsh-plugin/src/dsh/agents.ts'
import { divertRunCode } from '../../dsh-plugin/src/dsh/runtime.ts'
import { repairStream } from '../../dsh-plugin/src/dsh/stream.ts'
import type { Cell } from '../../dsh-plugin/src/repls.ts'

class PtcRuntime extends Service {
  constructor(ctx: Context) {
    super(ctx, 'ptcRuntime')
  }

  async run({ program }: { program: string }) {
    return { logs: [], value: `stock ran ${program}` }
  }
}

test('ptcRuntime: run_code is diverted, a workflow is not, and unloading undoes it', async () => {
  const ctx = new Context()
  ctx.provide('tools', { schemas: () => [{ name: 'workflow' }, { name: 'run_code' }] })
  await ctx.plugin(PtcRuntime)
  const cells: Cell[] = []
  const plugin = await ctx.inject(['tools'], (scope) => {
    divertRunCode(scope, async (cell) => {
      cells.push(cell)
      return { logs: [], value: await cell.callTool?.('workflow', {}) }
    })
  })

  const run = (spec: object) => ctx.get('ptcRuntime').run(spec)
  const workflow = async () => (await run({ program: 'the workflow' })).value
  const spec = {
    program: 'the cell',
    bindings: [{ global: 'tools', functions: { workflow } }],
    timeoutMs: 1500,
    sandboxPolicy: { mode: 'read-only', workspaceRoot: '/project' },
  }
  const agent = { id: 'a', session: { header: {} } }
  const exec = { name: 'run_code', callId: 'call-1', agent, arguments: { code: spec.program } }
  const runCode = async () => (await ctx.events.waterfall('tools/execute', exec, () => run(spec))).value

  assert.equal(await runCode(), 'stock ran the workflow')
  assert.deepEqual(
    cells.map(({ params: { tools, ...rest } }) => ({ ...rest, tools: tools?.map(({ name }) => name) })),
    [
      {
        code: 'the cell',
        label: 'call-1',
        cwd: '/project',
        access: 'read-only',
        timeoutMs: 1500,
        tools: ['workflow'],
      },
    ],
  )

  await plugin.dispose()
  assert.equal(await runCode(), 'stock ran the cell')
})

test('snapshotEvents and inheritedEventCount mark where a fork was cut', () => {
  const call = (callId: string) => ({ type: 'tool/call', data: { name: 'run_code', callId } })
  const descriptor = (mode: string) => ({ type: 'subagent/descriptor', data: { mode } })
  const session = {
    header: { parentSession: 'parent', origin: 'subagent' },
    inheritedEventCount: 2,
    snapshotEvents: () => [descriptor('continuable'), call('inherited'), descriptor('one-shot'), call('own')],
  }
  const owner = ownerOf({ id: 'child', session } as unknown as Agent)
  assert.deepEqual(owner.inheritance(), { parent: 'parent', labels: ['inherited'] })
  assert.equal(owner.isResumable(), false)
})

test("a provider's complaint about tool JSON does not end the turn, but its other errors do", async () => {
  const replyEndingIn = (message: string) => {
    const block = { type: 'tool-call', id: 'call-1', name: 'run_code', arguments: '{"code":"1"}}' }
    const chunks = [
      { type: 'block-end', index: 0, block },
      { type: 'finish', reason: { kind: 'error', failure: { code: 'MALFORMED_RESPONSE', message } } },
    ] as StreamChunk[]
    const tools = { isOffered: () => true, accepts: () => true }
    return Array.fromAsync(repairStream(Readable.from(chunks), tools))
  }

  assert.partialDeepStrictEqual(await replyEndingIn('DeepSeek Messages stream: tool input is invalid JSON'), [
    { block: { arguments: '{"code":"1"}' } },
    { reason: { kind: 'tool-calls' } },
  ])
  assert.partialDeepStrictEqual((await replyEndingIn('malformed SSE payload'))[1], {
    reason: { kind: 'error' },
  })
})
