// The saved global bindings, and each session's choice among them. Cellar stores and checks them.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import type { Params as ApiParams, Result as ApiResult, Choices } from '../api.ts'
import type { CellarClient } from '../cellar/client.ts'
import type { Globals, GlobalsContext, Params, Result } from '../cellar/protocol.ts'
import { BadInput, messageOf, onceEach } from '../errors.ts'
import { NO_CHOICES, type Records } from '../records.ts'
import { offersGlobals, type Settings } from '../settings.ts'

type Choice = ApiParams<'session.choose'>['choice']

type Change = 'globals.save' | 'globals.enable' | 'globals.remove'

interface Host {
  client: CellarClient
  records: Records
  settings(): Settings
  warn(message: string): void
  /** Where PTC Plus keeps its bindings, whether or not it is installed. */
  ptcPlusFile: string
}

/** What a session's model should know now. */
interface Briefing {
  /** Empty if there is nothing to tell. */
  text: string
  /** Whether what it was told earlier should leave its history. */
  withdrawn: boolean
}

export class Library {
  readonly #host: Host
  readonly #warn: (message: string) => void
  #revision: string = randomUUID()
  /** Settles with the reason why the bindings of PTC Plus were not imported, if there is one. */
  #importing: Promise<string | undefined> | undefined

  constructor(host: Host) {
    this.#host = host
    this.#warn = onceEach(host.warn)
  }

  get revision(): string {
    return this.#revision
  }

  async list(): Promise<ApiResult<'globals.list'>> {
    // The person may have mended the file since.
    if (await this.#importing) this.#importing = undefined
    const importProblem = await this.#import()
    return { ...(await this.#host.client.request('globals.list', {})), importProblem }
  }

  async check(params: Params<'globals.check'>): Promise<Result<'globals.check'>> {
    await this.#import()
    return this.#host.client.request('globals.check', params)
  }

  async change<M extends Change>(method: M, params: Params<M>): Promise<Result<M>> {
    await this.#import()
    const result = await this.#host.client.request(method as Change, params as Params<Change>)
    this.#revision = randomUUID()
    return result as Result<M>
  }

  choicesOf(session: string): Choices {
    return this.#host.records.get(session).choices
  }

  /** Without an `id`, the choice must be `default`, and applies to every entry. */
  async choose(session: string, choice: Choice, id?: string): Promise<Choices> {
    if (choice !== 'default' && !(await this.list()).entries.some(({ entry }) => entry.id === id)) {
      throw new BadInput(`there is no global binding with the id ${JSON.stringify(id)}`)
    }
    const choices = id === undefined ? NO_CHOICES : withChoice(this.choicesOf(session), choice, id)
    this.#host.records.set(session, { choices })
    return choices
  }

  /** Gives the entries that were in use. It works with a damaged store too. */
  async withdraw(session: string): Promise<string[]> {
    const context = await this.contextOf(session).catch(() => undefined)
    this.#host.records.set(session, { choices: { ...NO_CHOICES, withdrawn: true } })
    return context?.ids ?? []
  }

  /** The run option `globals` for a session's next cell. */
  async selectionOf(session: string): Promise<Globals> {
    if (!offersGlobals(this.#host.settings())) return false
    await this.#import()
    const { use, skip, withdrawn } = this.choicesOf(session)
    if (!withdrawn) return { use, skip }
    const stored = use.length > 0 && (await this.list().catch(() => undefined))
    return stored
      ? { use, skip: stored.entries.map(({ entry }) => entry.id).filter((id) => !use.includes(id)) }
      : false
  }

  async contextOf(session: string): Promise<GlobalsContext> {
    const globals = await this.selectionOf(session)
    if (!globals) return { ids: [], text: '', errors: [] }
    return this.#host.client.request('globals.context', { globals })
  }

  /** Gives `undefined` if Cellar cannot say. The model's next cell then reports why. */
  async briefingOf(session: string): Promise<Briefing | undefined> {
    try {
      return { text: (await this.contextOf(session)).text, withdrawn: this.choicesOf(session).withdrawn }
    } catch (error) {
      this.#warn(`the model cannot be told of global bindings: ${messageOf(error)}`)
      return undefined
    }
  }

  #import(): Promise<string | undefined> {
    const { client, ptcPlusFile: path } = this.#host
    const attempt = async () => {
      try {
        if (existsSync(path)) await client.request('globals.import', { path })
        return undefined
      } catch (error) {
        const problem = `the bindings of PTC Plus were not imported: ${messageOf(error)}`
        this.#warn(problem)
        return problem
      }
    }
    this.#importing ??= attempt()
    return this.#importing
  }
}

function withChoice(choices: Choices, choice: Choice, id: string): Choices {
  const listOf = (kind: 'use' | 'skip') => [
    ...choices[kind].filter((other) => other !== id),
    ...(choice === kind ? [id] : []),
  ]
  return { ...choices, use: listOf('use'), skip: listOf('skip') }
}
