// Someone who follows one page from top to bottom, in a project of their own.
import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { built, PATIENCE_MS, ROOT, type Scratch } from '../common/scratch.ts'
import { McpClient } from '../mcp/client.ts'

/** These build, install or need DSH, which tests/dsh covers. */
const NOT_RUN = /^(\w+=\S+ +)*(cargo|npm|npx|git|cd|dsh|curl|rustup) /
/** Cellar does not bring these, and their commands are run only where they are installed. */
const OPTIONAL = ['wasmtime']

export class Reader {
  readonly #scratch: Scratch
  readonly #env: Record<string, string>
  #mcpArguments = ['mcp']
  #mcp: McpClient | undefined

  constructor(scratch: Scratch) {
    this.#scratch = scratch
    const link = (target: string, name: string) => {
      mkdirSync(dirname(join(scratch.path, name)), { recursive: true })
      symlinkSync(target, join(scratch.path, name))
    }
    link(built('CELLAR_BINARY'), 'dist/cellar')
    link(built('CELLAR_COMPONENT'), 'dist/cellar-session.wasm')
    link(join(dirname(built('CELLAR_COMPONENT')), 'cellar.wasm'), 'dist/cellar.wasm')
    link(join(ROOT, 'examples'), 'examples')
    const programs = [join(scratch.path, 'dist'), dirname(process.execPath), join(ROOT, 'node_modules/.bin')]
    this.#env = {
      PATH: [...programs, process.env.PATH].join(delimiter),
      HOME: join(scratch.path, 'user'),
      CELLAR_HOME: scratch.home,
    }
  }

  /** Why these commands cannot be run here, if they cannot. */
  obstacle(commands: string): string | undefined {
    const missing = OPTIONAL.find(
      (name) => RegExp(`\\b${name} `).test(commands) && this.#shell(`command -v ${name}`).status !== 0,
    )
    return missing && `${missing} is not installed`
  }

  /** Gives how many of the commands were run. Each must succeed. */
  commands(text: string): number {
    const lines = text
      .replaceAll('\\\n', '')
      .replaceAll('cargo xtask run ', 'cellar ')
      .split('\n')
      .filter((line) => /^[^#]/.test(line) && !NOT_RUN.test(line))
    const { status, stdout } = this.#shell(`set -ex\n${lines.join('\n')}`)
    assert.equal(status, 0, stdout)
    return lines.length
  }

  /** Each command after `$` must print what follows it, in which `…` stands for anything. */
  transcript(text: string): void {
    assert.match(text, /^\$ /)
    for (const step of text.replaceAll('\\\n', '').split(/^\$ /m).slice(1)) {
      const [command = '', ...expected] = step.trimEnd().split('\n')
      const pattern = expected.join('\n').split('…').map(RegExp.escape).join('.*')
      const { stdout } = this.#shell(command.replaceAll('cargo xtask run ', 'cellar '))
      assert.match(stdout.trimEnd(), RegExp(`^${pattern}$`, 's'))
    }
  }

  /** Sends the lines after `→` to `cellar serve`, and expects those after `←`. */
  async exchange(text: string): Promise<void> {
    const server = spawn('cellar', ['serve'], {
      cwd: this.#scratch.path,
      env: this.#env,
      timeout: PATIENCE_MS,
    })
    this.#scratch.defer(async () => void server.kill('SIGKILL'))
    const answers = createInterface(server.stdout)[Symbol.asyncIterator]()
    for (const line of text.split('\n')) {
      if (line.startsWith('→')) server.stdin.write(`${line.slice(2)}\n`)
      else assert.deepEqual(JSON.parse((await answers.next()).value ?? 'null'), JSON.parse(line.slice(2)))
    }
  }

  /** An entry `cellar` is the server for later cells. Any other list is given to it as `--servers`. */
  async servers(text: string): Promise<void> {
    const { cellar } = JSON.parse(text).mcpServers
    if (cellar) assert.equal(cellar.command, 'cellar')
    this.#mcpArguments = cellar?.args ?? ['mcp', '--servers', this.#scratch.write('servers.json', text)]
    await this.#mcp?.sdk.close()
    this.#mcp = undefined
    assert.doesNotMatch(await (await this.#client()).description(), /not available/)
    await this.cell('6 * 7 // 42')
  }

  get hasTools(): boolean {
    return this.#mcpArguments.includes('--servers')
  }

  /** A comment that ends the cell and reads as a literal is its result. */
  async cell(code: string): Promise<void> {
    const client = await this.#client()
    const shown = await client.run(code)
    const literal = / \/\/ ([-\d'"[{].*|true|false|null)$/.exec(code)?.[1]
    if (literal) assert.equal(shown, await client.run(`(${literal})`))
  }

  saveValid(name: string, text: string): void {
    const { status, stdout, stderr } = this.#scratch.cellar([
      'code',
      'validate',
      this.#scratch.write(name, text),
    ])
    assert.equal(status, 0, stdout + stderr)
  }

  async #client(): Promise<McpClient> {
    if (this.#mcp) return this.#mcp
    const launch = { command: 'cellar', args: this.#mcpArguments, cwd: this.#scratch.path, env: this.#env }
    const client = await McpClient.start(launch)
    this.#scratch.defer(() => client.sdk.close())
    this.#mcp = client
    return client
  }

  #shell(script: string) {
    const options = { cwd: this.#scratch.path, env: this.#env, timeout: PATIENCE_MS }
    return spawnSync('sh', ['-c', `exec 2>&1\n${script}`], { ...options, encoding: 'utf8' })
  }
}
