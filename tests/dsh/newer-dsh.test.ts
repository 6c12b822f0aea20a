// The plugin against the shapes of newer DSH versions. None of those versions is run here.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { describe, type TestContext, test } from 'node:test'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import { ownerOf } from '../../dsh-plugin/src/dsh/agents.ts'
import { NewerHost } from './rig/newer-host.ts'
import { until } from './rig/web.ts'

const RUN_CODE = { name: 'run_code', description: '', parameters: { type: 'object' } }

async function start(t: TestContext) {
  const host = await (await NewerHost.create(t)).load()
  return { host, agent: host.agent('a') }
}

function assemble(host: NewerHost, assembly: object): Promise<PromptAssembly> {
  return host.waterfall('system-prompt/assemble', assembly, {}, async () => assembly)
}

describe('ptcRuntime', () => {
  test('run_code is diverted, a workflow is not, and unloading undoes it', async (t) => {
    const { host, agent } = await start(t)
    const workflow = async () => (await host.run({ program: 'the workflow', bindings: [] })).value ?? null
    const { value } = await host.runCode(agent, 'await tools.workflow()', { functions: { workflow } })
    assert.equal(value, 'stock ran the workflow')
    await host.unload()
    assert.equal((await host.runCode(agent, '1')).value, 'stock ran 1')
  })

  test("a run has DSH's time limit, policy and folder, and a folder never widens the policy", async (t) => {
    const { host, agent } = await start(t)
    const [workspaceRoot, cwd] = [join(host.home, 'project'), join(host.home, 'elsewhere')]
    for (const folder of [workspaceRoot, cwd]) mkdirSync(folder)
    const inMode = (mode: 'read-only' | 'workspace-write', code: string) =>
      host.runCode(agent, code, { cwd, sandboxPolicy: { mode, workspaceRoot } })

    assert.equal((await inMode('read-only', 'process.cwd()')).value, cwd)
    assert.equal((await inMode('workspace-write', 'process.cwd()')).value, workspaceRoot)
    assert.ok((await inMode('read-only', "require('fs').writeFileSync('a', '')")).error)
    assert.deepEqual(readdirSync(cwd), [])
    const { error } = await host.runCode(agent, 'for (;;) {}', { timeoutMs: 99.5 })
    assert.match(error?.message ?? '', /timed out after 100 ms/)
  })

  test('wider access for one run does not live on in its children', async (t) => {
    const { host, agent } = await start(t)
    const workspaceRoot = host.home
    host.ctx.provide('sandboxPolicy', { resolve: () => ({ mode: 'read-only', workspaceRoot }) })
    const { value } = await host.runCode(agent, "require('node:child_process').spawn('sleep', ['600']).pid", {
      sandboxPolicy: { mode: 'danger-full-access', workspaceRoot },
    })
    assert.equal(typeof value, 'number')
    await until('the child has ended', () => spawnSync('ps', ['-p', String(value)]).status === 1)
  })

  test('where only `output` is shown, it has the logs, the result and the images', async (t) => {
    class PtcImage {
      [key: string]: string | { id: string }
      path = '/stored.png'
      attachment = { id: 'stored' }
    }
    const { host, agent } = await start(t)
    const functions = { read_image: async () => new PtcImage(), other: async () => ({ attachment: {} }) }
    const cell = 'console.log(1); await tools.other(); [(await tools.read_image()).path]'
    assert.deepEqual((await host.runCode(agent, cell, { functions, discardCompletion: true })).output, [
      { type: 'text', text: '1' },
      { type: 'text', text: '[\n  "/stored.png"\n]' },
      { type: 'image', attachment: { id: 'stored' } },
    ])
    assert.partialDeepStrictEqual(
      await host.runCode(agent, 'console.log(1); throw 2', { discardCompletion: true }),
      {
        output: [{ type: 'text', text: '1' }],
        error: { kind: 'exception' },
      },
    )
  })
})

describe('sessions', () => {
  test('a fork is cut at inheritedEventCount, and its variable list has a source that 0.1.7 admits', async (t) => {
    const { host, agent } = await start(t)
    await host.runCode(agent, 'const early = 1')
    const fork = host.agent('b', agent)
    await host.runCode(agent, 'const late = 2')
    const step = { agent: fork, step: 2, signal: t.signal }
    const decision = await host.waterfall('agent/pre-step', step, async () => ({
      kind: 'enter',
      messages: [],
    }))
    assert.match(JSON.stringify(decision), /newest first: early\..*"kind":"plugin:cellar"/)
  })

  test("a subagent's own descriptor, not an inherited one, says whether it can be woken", () => {
    const descriptor = (mode: string) => ({ type: 'subagent/descriptor', data: { mode } })
    const session = {
      header: { origin: 'subagent' },
      inheritedEventCount: 1,
      snapshotEvents: () => [descriptor('continuable'), descriptor('one-shot')],
    }
    assert.equal(ownerOf({ id: 'child', session } as unknown as Agent).isResumable(), false)
  })

  test('a list of snapshots tells which REPLs are gone, and an empty or unknown list removes none', async (t) => {
    const warn = t.mock.method(console, 'error', () => {})
    const { host, agent } = await start(t)
    const agents = [agent, host.agent('b')]
    for (const each of agents) await host.runCode(each, 'const n = 1')
    const afterRestartWith = async (storedSessions: object[]) => {
      await host.unload()
      for (const { id } of agents)
        utimesSync(join(host.home, 'cellar/dsh/default/sessions', `${id}.json`), 0, 0)
      host.storedSessions = storedSessions
      await (await host.load()).unload()
      host.storedSessions = []
      await host.load()
      return Promise.all(agents.map(async (each) => (await host.runCode(each, 'typeof n')).value))
    }
    assert.deepEqual(await afterRestartWith([]), ['number', 'number'])
    assert.deepEqual(await afterRestartWith([{ key: 'a' }]), ['number', 'number'])
    assert.match(warn.mock.calls[0]?.arguments[0], /unknown form/)
    assert.deepEqual(await afterRestartWith([{ header: { id: 'a' } }]), ['number', 'undefined'])
  })
})

describe('settings', () => {
  test('a volatile field applies from the next cell', async (t) => {
    const { host, agent } = await start(t)
    await host.runCode(agent, 'const n = 1')
    host.config.bindingUpdates = 'protected'
    assert.match((await host.runCode(agent, 'const n = 2')).error?.message ?? '', /PTC-N001/)
  })

  const places = {
    'cordis.patch.yml':
      '- { id: other, disabled: !!js "true" }\n- { id: ptc-plus, config: { computeMs: 7 } }',
    'settings.yaml.imported': 'ptc-plus: { computeMs: 7 }',
  }
  for (const [file, text] of Object.entries(places)) {
    test(`those of PTC Plus are found in ${file}`, async (t) => {
      const host = await NewerHost.create(t)
      writeFileSync(join(host.home, file), text)
      await assemble(await host.load(), { tools: [] })
      assert.deepEqual(host.config, { computeMs: 7 })
    })
  }
})

describe('executor plugins', () => {
  /** The chunks that DSH gets when the model makes one call. */
  async function reply(host: NewerHost, name: string, args: string, reason: object = { kind: 'tool-calls' }) {
    const chunks = [
      { type: 'block-end', index: 0, block: { type: 'tool-call', id: 'call', name, arguments: args } },
      { type: 'finish', reason },
    ]
    type Chunk = { block: { name: string; arguments: string }; reason: { kind: string } }
    const request = { sessionId: 'a', tools: [RUN_CODE] }
    const stream = await host.waterfall<AsyncIterable<Chunk>>('llm/stream', request, () =>
      Readable.from(chunks),
    )
    const [call, finish] = await Array.fromAsync(stream)
    assert.ok(call && finish)
    return { name: call.block.name, args: JSON.parse(call.block.arguments), finish: finish.reason.kind }
  }

  test('a top-level edit becomes a cell that makes it', async (t) => {
    const { host, agent } = await start(t)
    host.config.canonicalizeToolCalls = false
    await host.runCode(agent, '6 * 6')
    const { name, args } = await reply(
      host,
      'edit_run_code',
      '{"edits":[{"old_string":"* 6","new_string":"* 7"}]}',
    )
    assert.equal(name, 'run_code')
    assert.equal((await host.runCode(agent, args.code)).value, 42)
  })

  test('a missing description is filled in, in the reply', async (t) => {
    const { host } = await start(t)
    assert.deepEqual((await reply(host, 'run_code', '{"code":"1"}')).args, {
      code: '1',
      description: 'Run a cell',
    })
  })

  test("a provider's complaint about tool JSON does not end the turn, but its other errors do", async (t) => {
    const { host } = await start(t)
    const endingIn = (message: string) =>
      reply(host, 'run_code', '{"code":"1"}}', {
        kind: 'error',
        failure: { code: 'MALFORMED_RESPONSE', message },
      })
    assert.equal(
      (await endingIn('DeepSeek Messages stream: tool input is invalid JSON')).finish,
      'tool-calls',
    )
    assert.equal((await endingIn('malformed SSE payload')).finish, 'error')
  })

  test('the prompt loses what is false, and keeps the rules for wider access', async (t) => {
    const { host } = await start(t)
    const sdk = [
      '`run_code` takes `code`, an async body, and a summary of what the program does. For example:',
      'inspect(await tools.bash({}))',
      '- Only values emitted with the printer are shown. A successful tool result may hold an image.',
      '```ts\n/** See inspect(). */\n```',
    ].join('\n')
    const { tools, sections } = await assemble(host, {
      tools: [{ ...RUN_CODE, description: 'State is lost. A sandbox escalation lasts one run.' }],
      sections: [
        { name: 'tools:ptc-only', text: '`run_code` is the only tool you can call' },
        { name: 'tools:sdk', text: sdk },
      ],
    })
    assert.match(
      tools[0]?.description ?? '',
      /^Run a TypeScript cell.* A sandbox escalation lasts one run\.$/,
    )
    assert.equal(tools[1]?.name, 'edit_run_code')
    const text = sections.map((section) => section.text).join('\n')
    assert.match(
      text,
      /`edit_run_code` are the only tools.*For example:\nconsole\.log\(await.*See inspect\(\)/s,
    )
    assert.doesNotMatch(text, /async body|printer/)
  })
})
