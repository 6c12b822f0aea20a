// DSH's web server, driven through the API that its browser client uses.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { TestContext } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import type { CommandResult } from '@deepseek-ai/dsh-commands'
import type { Op, Params, Reply, Result } from '../../../dsh-plugin/src/api.ts'
import { ROUTE } from '../../../dsh-plugin/src/route/http.ts'
import { DSH, type Home } from './home.ts'
import type { Script, Step } from './model.ts'

const GIVE_UP_MS = 60_000

export async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + GIVE_UP_MS
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`)
    await sleep(20)
  }
}

export class Web {
  readonly home: Home
  /** What DSH has written there since it last started. */
  stderr = ''
  #process: ChildProcess | undefined
  #url = ''

  /** `settings` is more YAML for DSH's settings file. */
  constructor(home: Home, settings = '') {
    this.home = home
    home.writeSettings(`agent-presets:\n  default: code\n${settings}`)
  }

  get url(): string {
    return this.#url
  }

  async start(): Promise<void> {
    const args = [DSH, 'web', '--no-open', '--host', '127.0.0.1', '--port', '0']
    const { root: cwd, env } = this.home
    const child = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] })
    this.stderr = ''
    child.stderr.setEncoding('utf8').on('data', (text) => {
      this.stderr += text
    })
    this.#process = child
    for await (const line of createInterface(child.stdout)) {
      this.#url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0] ?? ''
      if (this.#url) return void child.stdout.resume()
    }
    throw new Error(`dsh web ended before it printed its address\n${this.stderr}`)
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    const child = this.#process
    if (child?.kill(signal)) await once(child, 'exit')
  }

  async restart(): Promise<void> {
    await this.stop()
    await this.start()
  }

  /** The process id of the `cellar serve` that this DSH started. */
  get serverPid(): number | undefined {
    const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    const row = new RegExp(`^ *(\\d+) +${this.#process?.pid} .*cellar serve$`, 'm').exec(table)
    return row ? Number(row[1]) : undefined
  }

  async newSession(cwd = this.home.project, agentPreset?: string): Promise<WebSession> {
    const { sessionId } = await this.api<{ sessionId: string }>('session.create', { cwd, agentPreset })
    return new WebSession(this, sessionId)
  }

  /** Changes the plugin's settings until the test ends. */
  async configure(t: TestContext, patch: object): Promise<void> {
    await this.api('settings.update', { ns: 'cellar', patch })
    t.after(() => this.api('settings.replace', { ns: 'cellar', section: {} }))
  }

  /** Acts as the user: gives the next answer to each request for approval, and records its tool. */
  async answerApprovals(t: TestContext, ...outcomes: ('allowed-once' | 'rejected')[]): Promise<string[]> {
    const asked: string[] = []
    const socket = new WebSocket(`${this.#url.replace('http', 'ws')}/api/events.mux`)
    t.after(() => socket.close())
    socket.addEventListener('message', ({ data }) => {
      const { rpcId, payload } = JSON.parse(data)
      if (payload?.type !== 'approval/requested') return
      const { sessionId, approvalId, toolName } = payload
      asked.push(toolName)
      const value = { sessionId, approvalId, outcome: outcomes.shift() }
      void this.#post('respond', { type: 'client-response', rpcId, result: { ok: true, value } })
    })
    await once(socket, 'open')
    return asked
  }

  async api<T>(method: string, payload: object): Promise<T> {
    const response = await this.#post(method, {
      type: 'client-request',
      rpcId: randomUUID(),
      method,
      payload,
    })
    const { result } = (await response.json()) as { result: { ok: boolean; value: T; error?: object } }
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }

  /** Calls the plugin's route. A failure is thrown, with its status first. */
  async op<O extends Op>(op: O, params: Params<O>): Promise<Result<O>> {
    const response = await this.#send(ROUTE, { op, ...params })
    const { ok, ...result } = (await response.json()) as Reply<O> & { error?: string }
    if (!ok) throw new Error(`${response.status}: ${result.error}`)
    return result as Result<O>
  }

  #post(method: string, body: object): Promise<Response> {
    return this.#send(`/api/${method}`, body)
  }

  #send(path: string, body: object): Promise<Response> {
    const headers = { 'content-type': 'application/json' }
    return fetch(this.#url + path, { method: 'POST', headers, body: JSON.stringify(body) })
  }
}

export class WebSession {
  readonly id: string
  readonly #web: Web

  constructor(web: Web, id: string) {
    this.#web = web
    this.id = id
  }

  /** Plays one turn, and gives the tool results that the model was shown. */
  async play(...steps: Step[]): Promise<string[]> {
    return (await this.turn(...steps)).results
  }

  async turn(...steps: Step[]): Promise<Script> {
    return this.finish(await this.begin(...steps))
  }

  async begin(...steps: Step[]): Promise<Script> {
    const script = this.#web.home.model.script(...steps)
    await this.#call('session.prompt', { mode: 'queue', content: [{ type: 'text', text: script.marker }] })
    return script
  }

  async finish(script: Script): Promise<Script> {
    await until('the model has seen every result', () => script.finished)
    await this.#idle()
    return script
  }

  async cancel(): Promise<void> {
    await this.#call('session.cancel')
    await this.#idle()
  }

  async command(line: string): Promise<CommandResult> {
    const args = { agentId: this.id, line, images: [] }
    return (await this.#web.api<{ result: CommandResult }>('commands/execute', { args })).result
  }

  /** Calls the plugin's route for this session. */
  op<O extends Op>(op: O, params?: Omit<Params<O>, 'sessionId'>): Promise<Result<O>> {
    return this.#web.op(op, { sessionId: this.id, ...params } as Params<O>)
  }

  /** Starts a turn, and returns once its first cell has run `setup` and reached `stuck`. */
  async beginStuck(setup: string, stuck: string, ...later: string[]): Promise<Script> {
    const flag = join(this.#web.home.project, randomUUID())
    const cell = `${setup}; require('node:fs').writeFileSync(${JSON.stringify(flag)}, ''); ${stuck}`
    const script = await this.begin(cell, ...later)
    await until('the cell is running', () => existsSync(flag))
    return script
  }

  /** Forks after the given turn, counted from 1, or else after the last. */
  async fork(turn?: number): Promise<WebSession> {
    type History = { events: { event: { type: string; seq: number } }[] }
    const { events } = await this.#call<History>('session.history')
    const ends = events.filter(({ event }) => event.type === 'turn/end')
    const atSeq = turn && ends[turn - 1]?.event.seq
    const { sessionId } = await this.#call<{ sessionId: string }>('session.fork', { atSeq })
    return new WebSession(this.#web, sessionId)
  }

  #idle(): Promise<void> {
    return until('the turn has ended', async () => {
      type List = { items: { sessionId: string; running: boolean }[] }
      const { items } = await this.#web.api<List>('session.list', {})
      return items.some(({ sessionId, running }) => sessionId === this.id && !running)
    })
  }

  #call<T>(method: string, payload: object = {}): Promise<T> {
    return this.#web.api(method, { sessionId: this.id, ...payload })
  }
}
