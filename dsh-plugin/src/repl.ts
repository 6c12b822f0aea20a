// One agent's REPL: its cells, the edits to them, and what the model is told between them.
import type { Mark } from './api.ts'
import type { CellarClient, RunHooks } from './cellar/client.ts'
import type { Edited, Json, RunParams } from './cellar/protocol.ts'
import { RequestRefused, ServerLost } from './cellar/server.ts'
import { EDIT_TOOL, type EditTarget, edit, rejected } from './edits.ts'
import { messageOf } from './errors.ts'
import { type Drafts, SUBMIT_TOOL } from './globals/drafts.ts'
import type { Library } from './globals/library.ts'
import { shownAsLogs } from './json.ts'
import { failureOf, type Outcome, outcomeOf } from './outcome.ts'
import { AFTER_REWIND, variableList } from './prompt.ts'
import type { Records } from './records.ts'
import { offersGlobals, runOptions, type Settings } from './settings.ts'
import { Tips } from './tips.ts'
import type { ReplView } from './view.ts'
import { unlessAborted } from './waiting.ts'

export interface ReplOwner {
  /** Stays the same across restarts, and names the Cellar session. */
  id: string
  /** For a fork: its parent, and the labels of the cells in the history that it took, oldest first. */
  inheritance(): { parent: string; labels: string[] } | undefined
  /** For a fork or a subagent that has not had a turn yet: the session that it came from. */
  newFrom(): string | undefined
  /** Whether there is a cell anywhere in its history. */
  hasCells(): boolean
  /** Whether the agent can be woken again once it has been disposed. */
  isResumable(): boolean
}

export interface Cell extends RunHooks {
  owner: ReplOwner
  callTool: NonNullable<RunHooks['callTool']>
  params: Omit<RunParams, 'session'>
}

export interface Surroundings {
  client: CellarClient
  records: Records
  library: Library
  drafts: Drafts
  settings(): Settings
  warn(message: string): void
  /** Told before a session is first written to disk. */
  willStore(id: string): void
}

export class Repl {
  readonly owner: ReplOwner
  readonly #around: Surroundings
  readonly #view: ReplView
  readonly #tips = new Tips()
  /** Settles when the session can run cells, with any notes for the model's next result. */
  readonly #ready: Promise<string[]>
  #target: EditTarget | undefined
  #isUsed = false
  #isStored = false
  #owesVariableList = true
  /** Whether the next cell is the first on variables that come from the store. */
  #isRecovering: boolean

  /** A fork is made at once, because the parent keeps only so much history and may be deleted. */
  constructor(owner: ReplOwner, view: ReplView, around: Surroundings) {
    this.owner = owner
    this.#view = view
    this.#around = around
    this.#isRecovering = owner.hasCells()
    const parent = owner.newFrom()
    if (parent !== undefined) around.library.inherit(owner.id, parent)
    this.#ready = this.#inherit().then(
      () => [],
      (error) => [`note: variables from before this session was forked are gone (${messageOf(error)})`],
    )
  }

  turnStarted(): void {
    this.#target = undefined
  }

  historyCompacted(): void {
    this.#owesVariableList = true
  }

  /** The source of this turn's last cell. */
  get lastCode(): string | undefined {
    return this.#target?.code
  }

  /** Gives the source of this turn's last cell, edited. */
  edit(args: unknown): Promise<Edited> {
    return edit(this.#around.client, this.#target, args)
  }

  async run(cell: Cell): Promise<Outcome> {
    const notes = (await unlessAborted(this.#ready, cell.signal))?.splice(0)
    if (!notes) return { logs: [], error: { kind: 'abort', message: 'cancelled before the cell started' } }
    this.#use()
    if (this.#isRecovering && this.#isStored && notes.length === 0) this.#mark(cell, 'recovered')
    this.#isRecovering = false
    // The model wrote this cell before it could be told.
    const rewinds = this.#takeRewinds()
    if (rewinds.length > 0) notes.push(`note: before this cell ran: ${rewinds.join(' ')}`)
    const outcome = await this.#view.whileRunning(() => this.#runWithEdit(cell))
    this.#tips.cellEnded(outcome.error?.message)
    return notes.length > 0 ? { ...outcome, logs: [...notes, ...outcome.logs] } : outcome
  }

  /** What the model should read before its next message. */
  async notices(signal: AbortSignal): Promise<string[]> {
    const tip = this.#tips.take(this.#around.settings())
    const owesList = this.#owesVariableList || this.#around.records.get(this.owner.id).rewinds.length > 0
    const list = owesList ? await unlessAborted(this.#variableList(), signal) : undefined
    if (signal.aborted) return []
    this.#owesVariableList = false
    return [...this.#takeRewinds(), list, tip].filter((notice) => notice !== undefined)
  }

  /** Unloads the session, or deletes it if its agent cannot come back. */
  async release(): Promise<void> {
    await this.#ready
    const { client, records } = this.#around
    const session = this.owner.id
    if (this.owner.isResumable()) records.unload(session)
    else records.remove(session)
    if (this.isDisposable) await client.request('delete', { session })
    else if (client.pid !== undefined) await client.request('close', { session })
  }

  get isDisposable(): boolean {
    return this.#isUsed && !this.owner.isResumable()
  }

  #use(): void {
    if (!this.#isStored && this.#around.settings().durableReplay) {
      this.#around.willStore(this.owner.id)
      this.#isStored = true
    }
    this.#isUsed = true
  }

  #takeRewinds(): string[] {
    const { records } = this.#around
    const { rewinds } = records.get(this.owner.id)
    if (rewinds.length === 0) return []
    records.note(this.owner.id, { rewinds: [] })
    return [...rewinds, AFTER_REWIND]
  }

  #mark({ params: { label } }: Cell, mark: Mark): void {
    if (label !== undefined) this.#around.records.mark(this.owner.id, label, mark)
  }

  /** Runs a cell, and then the edited cell that it asked for through `tools.edit_run_code`, if any. */
  async #runWithEdit(cell: Cell): Promise<Outcome> {
    const target = this.#target
    const edits: Promise<Edited>[] = []
    const firstAccepted = async (tried: Promise<Edited>[]) =>
      (await Promise.all(tried.map((one) => one.catch(() => undefined)))).find((one) => one?.edited === true)

    const outcome = await this.#send(cell, cell.params.code, async (args) => {
      const editing = firstAccepted(edits).then((earlier) =>
        earlier
          ? rejected('this cell has scheduled an edit already')
          : edit(this.#around.client, target, args),
      )
      edits.push(editing)
      return editing
    })
    if (edits.length === 0) return outcome

    // A cell that only carries an edit is not itself worth editing.
    this.#target = target
    const revision = await firstAccepted(edits)
    if (!revision) return outcome
    if (outcome.error || cell.signal?.aborted) {
      return {
        ...outcome,
        logs: [...outcome.logs, 'note: the edited cell did not run, because this one failed'],
      }
    }
    this.#mark(cell, 'edited')
    const revised = await this.#send(cell, revision.code, async () => rejected('an edited cell cannot edit'))
    const before = [...outcome.logs, ...shownAsLogs(outcome.value), JSON.stringify({ edited: true })]
    return { ...revised, logs: [...before, ...revised.logs] }
  }

  async #send(
    { params, signal, callTool }: Cell,
    code: string,
    onEdit: (args: Json) => Promise<Edited>,
  ): Promise<Outcome> {
    const { client, settings, library, drafts } = this.#around
    const session = this.owner.id
    const target_call_seq = this.#target?.callSeq ?? null
    this.#target = { code, callSeq: params.callSeq }
    const scheduleEdit = async (args: Json): Promise<Json> => {
      const result = await onEdit(args)
      return result.edited
        ? { accepted: true, scheduled: true, target_call_seq }
        : { accepted: false, scheduled: false, reason: result.reason }
    }
    const request = {
      ...params,
      ...runOptions(settings(), params.timeoutMs),
      globals: await library.selectionOf(session),
      acceptsDrafts: offersGlobals(settings()),
      session,
      code,
    }
    const dispatch = (name: string, args: Json): Promise<Json> => {
      if (name === EDIT_TOOL.name) return scheduleEdit(args)
      return name === SUBMIT_TOOL ? drafts.submit(session, args) : callTool(name, args)
    }
    return client.run(request, { signal, callTool: dispatch }).then(outcomeOf, (error) => {
      this.#isRecovering = error instanceof ServerLost
      return failureOf(error)
    })
  }

  async #variableList(): Promise<string | undefined> {
    if (!this.owner.hasCells()) return undefined
    const { client, warn } = this.#around
    await this.#ready
    if (!this.#view.mayHaveState) return variableList([])
    try {
      return variableList((await client.request('bindings', { session: this.owner.id })).bindings)
    } catch (error) {
      warn(`could not list the variables of ${this.owner.id}: ${messageOf(error)}`)
      return undefined
    }
  }

  async #inherit(): Promise<void> {
    const { client, settings } = this.#around
    const { id } = this.owner
    const inheritance = this.owner.inheritance()
    if (!inheritance) return
    if (!settings().durableReplay) throw new Error('durableReplay is off')
    this.#use()
    const { sessions } = await client.request('sessions', {})
    if (sessions.some(({ name }) => name === id)) return

    // A call that was refused or lost left no label, so the state is that of the call before it.
    let refusal: RequestRefused | undefined
    for (const label of inheritance.labels.toReversed()) {
      try {
        await client.request('fork', { session: inheritance.parent, to: id, label })
        return
      } catch (error) {
        if (!(error instanceof RequestRefused)) throw error
        refusal ??= error
      }
    }
    throw refusal
  }
}
