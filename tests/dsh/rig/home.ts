// A private DSH home and project folder, with every endpoint on loopback.
import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { binaryPath } from '../../../dsh-plugin/src/binary.ts'
import { CellarClient } from '../../../dsh-plugin/src/cellar/client.ts'
import { Model, type Script, type Step } from './model.ts'

export const MODULES = join(import.meta.dirname, '../node_modules')
export const DSH = join(MODULES, '@deepseek-ai/dsh/lib/bin.js')
export const API_KEY = 'key-of-the-scripted-model'

export function pluginTarball(): string {
  const tarball = process.env.CELLAR_PLUGIN
  if (!tarball) throw new Error('set CELLAR_PLUGIN to the absolute path of dsh-cellar.tgz')
  return tarball
}

export class Home {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'cellar-dsh-')))
  readonly path = join(this.root, 'home')
  readonly project = join(this.root, 'project')
  readonly profile: 'headless' | 'web'
  readonly model: Model
  readonly env: NodeJS.ProcessEnv

  static async create(profile: Home['profile']): Promise<Home> {
    return new Home(profile, await Model.start())
  }

  private constructor(profile: Home['profile'], model: Model) {
    this.profile = profile
    this.model = model
    // `workspace-write` opens the temp folder, so it must not be one that holds the rest of the root.
    const temp = join(this.root, 'temp')
    for (const folder of [this.path, this.project, temp]) mkdirSync(folder)
    this.env = {
      ...process.env,
      PATH: [dirname(process.execPath), join(MODULES, '.bin'), process.env.PATH].join(delimiter),
      TMPDIR: temp,
      DSH_HOME: this.path,
      DSH_AGENTS_HOME: join(this.path, 'agents'),
      DSH_TELEMETRY_DISABLED: '1',
      DSH_PERMISSION_MODE: 'danger-full-access',
      DEEPSEEK_API_KEY: API_KEY,
      DEEPSEEK_BASE_URL: model.url,
      DEEPSEEK_SEARCH_BASE_URL: model.url,
      npm_config_store_dir: join(this.root, 'pnpm-store'),
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
    }
  }

  /** The binary in the installed plugin. */
  get binary(): string {
    return binaryPath(join(this.path, 'profiles', this.profile, 'node_modules/dsh-cellar'))
  }

  writeSettings(yaml: string): void {
    writeFileSync(join(this.path, 'settings.yaml'), yaml)
  }

  async addPlugin(source = pluginTarball()): Promise<void> {
    await this.#dsh(['plugin', '--profile', this.profile, 'add', source])
  }

  async removePlugin(): Promise<void> {
    await this.#dsh(['plugin', '--profile', this.profile, 'remove', 'dsh-cellar'])
  }

  /** Runs one headless session to its end. */
  async runHeadless(steps: Step[], toolsMode = 'code'): Promise<{ script: Script; stderr: string }> {
    const script = this.model.script(...steps)
    const args = ['--profile', 'headless', script.marker]
    const { stderr } = await this.#dsh(args, { DSH_TOOLS_MODE: toolsMode })
    return { script, stderr }
  }

  /** The names of the sessions in the plugin's store. */
  async storedRepls(): Promise<string[]> {
    const client = new CellarClient({ binary: this.binary, env: this.#cellarEnv })
    try {
      return (await client.request('sessions', {})).sessions.map(({ name }) => name)
    } finally {
      await client.stop()
    }
  }

  /** Runs the plugin's binary on the plugin's store. */
  async runCellar(...args: string[]): Promise<void> {
    await promisify(execFile)(this.binary, args, { cwd: this.project, env: this.#cellarEnv })
  }

  remove(): void {
    this.model.stop()
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 })
  }

  get #cellarEnv(): NodeJS.ProcessEnv {
    return { ...this.env, CELLAR_HOME: join(this.path, 'cellar') }
  }

  #dsh(args: string[], env: NodeJS.ProcessEnv = {}) {
    return promisify(execFile)(process.execPath, [DSH, ...args], {
      cwd: this.project,
      env: { ...this.env, ...env },
      timeout: 120_000,
    })
  }
}
