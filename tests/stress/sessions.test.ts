// Many sessions at once in one `cellar serve`, with every way of ending a cell mixed in.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync, readdirSync } from 'node:fs'
import { type TestContext, test } from 'node:test'
import type { CellarClient, RunHooks } from '../../dsh-plugin/src/cellar/client.ts'
import type { RunOptions } from '../../dsh-plugin/src/cellar/protocol.ts'
import { ServerLost } from '../../dsh-plugin/src/cellar/server.ts'
import { runningProcesses } from '../common/processes.ts'
import { eventually, Scratch } from '../common/scratch.ts'
import { Random } from './random.ts'

const SESSIONS = 10
const TOOLS = [{ name: 'echo' }]
/** The ballast makes records large, so that kills also land in writes and compactions. */
const SET_UP = `
  const book = (notes => ({ notes, note(n) { this.ballast = String(n).repeat(50_000); notes.push(n) } }))([])`

/** One user's session, and the notes that it has been told are kept. */
class User {
  notes: number[] = []
  hasRoom = true
  readonly client: CellarClient
  readonly name: string
  readonly scratch: Scratch

  constructor(client: CellarClient, name: string, scratch: Scratch) {
    this.client = client
    this.name = name
    this.scratch = scratch
  }

  run(code: string, options: RunOptions = {}, hooks: RunHooks = { callTool: async (_, args) => args }) {
    const place = { cwd: this.scratch.path, access: 'danger-full-access' } as const
    return this.client.run({ session: this.name, code, tools: TOOLS, ...place, ...options }, hooks)
  }

  /** Runs a cell that begins by taking a note, and says whether the answer promises to keep it. */
  async note(n: number, rest: string, failure?: string, options?: RunOptions, hooks?: RunHooks) {
    const { error } = await this.run(`book.note(${n}); ${rest}`, options, hooks)
    assert.equal(error?.kind, failure, error?.message)
    return !error || error.message.includes('state: partially-applied')
  }

  /** A step that the server did not live to answer may have happened or not, but nothing else may. */
  async take(step: Step, n: number): Promise<void> {
    const isKept = await step(this, n).catch(ignoreLoss)
    const found = await this.#readNotes()
    if (isKept ?? found.length > this.notes.length) this.notes.push(n)
    assert.deepEqual(found, this.notes, `${this.name}, after ${step.name} ${n}`)
  }

  async #readNotes(attempts = 20): Promise<number[]> {
    const result = await this.run('book.notes').catch(ignoreLoss)
    if (!result) return attempts > 1 ? this.#readNotes(attempts - 1) : assert.fail('the server keeps dying')
    assert.equal(result.error, undefined)
    assert.doesNotMatch(result.logs.join(), this.hasRoom ? /damaged|PTC-R003/ : /damaged/)
    return result.value as number[]
  }
}

function ignoreLoss(error: unknown): undefined {
  if (!(error instanceof ServerLost)) throw error
}

type Step = (user: User, n: number) => Promise<boolean>

function cancelAtToolCall(): RunHooks {
  const controller = new AbortController()
  return { signal: controller.signal, callTool: () => new Promise(() => controller.abort()) }
}

const leaveHandlesOpen: Step = (user, n) =>
  user.note(
    n,
    `require('fs').openSync('followed')
      void require('child_process').spawn('tail', ['-f', process.cwd() + '/followed'])`,
  )

const STEPS: Step[] = Object.values<Step>({
  succeed: (user, n) => user.note(n, 'await Promise.all([tools.echo({}), tools.echo({})])'),
  fail: (user, n) => user.note(n, 'null.x', 'exception'),
  spin: (user, n) => user.note(n, 'for (;;);', 'timeout', { timeoutMs: 30 }),
  oversleep: (user, n) =>
    user.note(n, 'await new Promise(done => setTimeout(done, 1e6))', 'timeout', { timeoutMs: 30 }),
  cancelWaiting: (user, n) => user.note(n, 'await tools.echo({})', 'abort', {}, cancelAtToolCall()),
  cancelRunning: (user, n) => user.note(n, 'tools.echo({}); for (;;);', 'abort', {}, cancelAtToolCall()),
  exhaustMemory: (user, n) =>
    user.note(n, 'for (const all = []; ; ) all.push("x".repeat(1e7).toUpperCase())', 'worker-exit', {
      maxMemoryMb: 128,
    }),
  leaveHandlesOpen,
  blockOnChild: (user, n) =>
    user.note(n, `require('child_process').execSync('tail -f "$PWD/followed"')`, 'timeout', {
      timeoutMs: 60,
    }),
  async undo(user, n) {
    await user.note(n, '')
    await user.client.request('undo', { session: user.name })
    return false
  },
  async fork(user, n) {
    const fork = new User(user.client, `${user.name}-${n}`, user.scratch)
    await user.client.request('fork', { session: user.name, to: fork.name })
    assert.deepEqual((await fork.run(`book.note(${n}); book.notes`)).value, [...user.notes, n])
    await user.client.request('delete', { session: fork.name })
    return false
  },
  close: (user) => user.client.request('close', { session: user.name }).then(() => false),
})

async function crowd(t: TestContext, launcher?: string) {
  const scratch = new Scratch(t)
  const binary = launcher && scratch.write('launch', launcher)
  if (binary) chmodSync(binary, 0o700)
  const followed = scratch.write('followed', '')
  const children = () => runningProcesses().filter(({ command }) => command.includes(followed))
  scratch.defer(async () => {
    for (const { pid } of children()) process.kill(pid, 'SIGKILL')
  })
  const client = scratch.serve(binary)
  const users = Array.from({ length: SESSIONS }, (_, index) => new User(client, `user-${index}`, scratch))
  for (const user of users) await user.run(SET_UP)
  return { client, users, noChildIsLeft: () => eventually('no child is left', () => children().length === 0) }
}

test('kills among cancels and timeouts lose no acknowledged cell, and leave no process', async (t) => {
  const { client, users, noChildIsLeft } = await crowd(t)
  const killed = new Set<number>()
  const kill = () => {
    const { pid } = client
    if (pid === undefined || killed.has(pid)) return
    killed.add(pid)
    process.kill(pid, 'SIGKILL')
  }
  await Promise.all(
    users.map(async (user, index) => {
      const random = new Random(index)
      for (let n = 0; n < 40; n++) {
        await user.take(random.pick(STEPS), n)
        if (random.below(25) === 0) kill()
      }
    }),
  )
  kill()
  await noChildIsLeft()
  t.diagnostic(`${killed.size} kills, ${users.flatMap(({ notes }) => notes).length} notes kept`)
  assert.ok(killed.size > 3 && users.some(({ notes }) => notes.length > 5))
})

test('closed sessions leave no file, thread or child', { skip: process.platform !== 'linux' }, async (t) => {
  const { client, users, noChildIsLeft } = await crowd(t)
  const { pid } = client
  const count = (what: string) => readdirSync(`/proc/${pid}/${what}`).length
  const workAndClose = async (some: User[], round: number) => {
    for (const [index, step] of STEPS.entries()) {
      await Promise.all(some.map((user) => user.take(step, round * STEPS.length + index)))
    }
    await Promise.all(some.map((user) => user.take(leaveHandlesOpen, -round)))
    for (const { name } of users) await client.request('close', { session: name })
    await noChildIsLeft()
  }

  // The first round starts what the server keeps for all sessions.
  await workAndClose(users.slice(0, 1), 1)
  const before = { fd: count('fd'), task: count('task') }
  await workAndClose(users, 2)
  await eventually('the files are closed', () => count('fd') <= before.fd)
  await eventually('the threads have ended', () => count('task') <= before.task)
})

test('a disk that fills and empties loses nothing', { skip: process.platform !== 'linux' }, async (t) => {
  // A limit on the size of files makes writes fail part-way, as a full disk does.
  const { client, users } = await crowd(t, `#!/bin/sh\ntrap '' XFSZ\nexec "$CELLAR_BINARY" "$@"`)
  const allow = (bytes: number | 'unlimited') => {
    execFileSync('prlimit', [`--pid=${client.pid}`, `--fsize=${bytes}:`])
    for (const user of users) user.hasRoom = bytes === 'unlimited'
  }
  const cells = STEPS.filter(({ name }) => !['undo', 'fork', 'close'].includes(name))
  const random = new Random(1)
  for (let n = 0; n < 12; n++) {
    allow(n % 3 === 2 ? 'unlimited' : random.below(600_000))
    await Promise.all(users.map((user) => user.take(random.pick(cells), n)))
  }
  allow(1)
  for (const user of users)
    assert.match((await user.run('book.ballast = "x"')).logs.join(), /could not be stored/)

  allow('unlimited')
  for (const user of users) assert.doesNotMatch((await user.run('1')).logs.join(), /could not be stored/)
  process.kill(client.pid ?? assert.fail('the server has gone'), 'SIGKILL')
  await Promise.all(users.map((user) => user.take(async () => false, 0)))
})
