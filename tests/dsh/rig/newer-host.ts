// The packed plugin in a stand-in for DSH 0.2. Only `PtcRuntime` is DSH's own, from its 0.1.6 package.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, type TestContext } from 'node:test'
import { pathToFileURL } from 'node:url'
import { Context } from '@deepseek-ai/cordis'
import {
  type PtcBindingFunction,
  type PtcRunRequest,
  type PtcRunResult,
  type PtcRunSpec,
  PtcRuntime,
} from '@deepseek-ai/dsh-ptc-runtime'
import { DEFAULTS } from '../../../dsh-plugin/src/settings.ts'
import { MODULES, pluginTarball } from './home.ts'

const root = realpathSync(mkdtempSync(join(tmpdir(), 'cellar-newer-')))
after(() => rmSync(root, { recursive: true }))
execFileSync('tar', ['-xzf', pluginTarball(), '-C', root])
symlinkSync(MODULES, join(root, 'node_modules'))
const { inject, apply } = await import(pathToFileURL(join(root, 'package/lib/index.js')).href)

class StockRuntime extends PtcRuntime {
  readonly language = 'typescript'
  readonly isolation = 'process'

  resolve(request: PtcRunRequest): PtcRunSpec {
    return { cwd: root, timeoutMs: null, ...request }
  }

  async run({ program }: PtcRunSpec): Promise<PtcRunResult> {
    return { logs: [], value: `stock ran ${program}` }
  }
}

interface LogEvent {
  type: string
  data: object
}

type RunOptions = Partial<PtcRunRequest> & {
  discardCompletion?: boolean
  functions?: Record<string, PtcBindingFunction>
}

export class NewerHost {
  readonly ctx = new Context()
  readonly home = mkdtempSync(join(root, 'home-'))
  /** The plugin's row in the profile. */
  readonly config: Record<string, unknown> = {}
  /** What `sessionPersistence.list()` gives. */
  storedSessions: object[] = []
  /** What `sessionPersistence.open()` gives. */
  readonly storedLogs = new Map<string, object>()
  readonly #agents = new Map<string, { session: object }>()
  #plugin: { dispose(): unknown } | undefined
  #calls = 0

  static async create(t: TestContext): Promise<NewerHost> {
    const host = new NewerHost()
    t.after(() => host.unload())
    const services = {
      tools: { setExecutor() {}, get() {} },
      agents: host.#agents,
      sessions: { get: (id: string) => host.#agents.get(id)?.session },
      dshHomePath: (name: string) => join(host.home, name),
      sessionPersistence: {
        list: async () => host.storedSessions,
        open: async (id: string) => host.storedLogs.get(id),
      },
      settings: {
        documentPath: join(host.home, 'cordis.patch.yml'),
        describe: () => [{ ns: 'cellar', user: host.config }],
        update: async (_ns: string, patch: object) => Object.assign(host.config, patch),
      },
    }
    for (const [name, service] of Object.entries(services)) host.ctx.provide(name, service)
    await host.ctx.plugin(StockRuntime)
    return host
  }

  async load(): Promise<this> {
    const volatile = Object.entries(DEFAULTS).map(([key, value]) => [
      key,
      { get: () => this.config[key] ?? value },
    ])
    this.#plugin = await this.ctx.plugin({ inject, apply }, Object.fromEntries(volatile))
    return this
  }

  async unload(): Promise<void> {
    await this.#plugin?.dispose()
  }

  /** With `parent`, a fork that takes all of its log. */
  agent(id: string, parent?: { id: string; log: LogEvent[] }) {
    const log = [...(parent?.log ?? [])]
    const header = { parentSession: parent?.id }
    const agent = {
      id,
      log,
      session: {
        id,
        header,
        inheritedEventCount: log.length,
        snapshotEvents: () => log,
        deriveMessages: () => [],
      },
    }
    this.#agents.set(id, agent)
    return agent
  }

  /** One `run_code` call. */
  runCode(agent: { log: LogEvent[] }, code: string, { functions = {}, ...options }: RunOptions = {}) {
    const call = { name: 'run_code', callId: `call-${++this.#calls}` }
    agent.log.push({ type: 'tool/call', data: { ...call, turn: 1, step: this.#calls } })
    const request = { program: code, bindings: [{ global: 'tools', functions }], ...options }
    const exec = { ...call, agent, arguments: { code, description: 'Test' } }
    return this.waterfall<PtcRunResult & { output?: object[] }>('tools/execute', exec, () =>
      this.run(request),
    )
  }

  run(request: PtcRunRequest): Promise<PtcRunResult> {
    return this.ctx.ptcRuntime.run(this.ctx.ptcRuntime.resolve(request))
  }

  /** The last argument gives what DSH would without the plugin. */
  async waterfall<T>(event: string, ...args: unknown[]): Promise<T> {
    return this.ctx.events.waterfall(event, ...args)
  }
}
