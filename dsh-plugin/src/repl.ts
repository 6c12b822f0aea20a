// One agent's REPL: its cells, and what the model is told between them.
import type { CellarClient } from './cellar/client.ts'
import { ACCESS_MODES, type Access, type Edited, type Json, type RunParams } from './cellar/protocol.ts'
import { ServerLost } from './cellar/server.ts'
import { EDIT_TOOL, type EditTarget, edit, ScheduledEdit } from './edits.ts'
import { messageOf } from './errors.ts'
import { fork, type Origin } from './fork.ts'
import { type Drafts, SUBMIT_TOOL } from './globals/drafts.ts'
import type { Library } from './globals/library.ts'
import { failureOf, type Outcome, outcomeOf, shownAsLogs } from './outcome.ts'
import { AFTER_REWIND, variableList } from './prompt.ts'
import type { Records } from './records.ts'
import { offersGlobals, runOptions, type Settings } from './settings.ts'
import { Tips } from './tips.ts'
import type { ReplView } from './view.ts'
import { unlessAborted } from './waiting.ts'

export interface ReplOwner {
  /** Stays the same across restarts, and names the Cellar session. */
  id: string
  /** For a fork or a subagent that has no cell of its own yet. */
  origin(): Origin | undefined
  /** Whether there is a cell anywhere in its history. */
  hasCells(): boolean
  /** Whether the agent can be woken again once it has been disposed. */
  isResumable(): boolean
}

export interface Cell {
  callId: string
  params: Omit<RunParams, 'session'>
  signal: AbortSignal | undefined
  callTool(name: string, args: Json): Promise<Json>
}

export interface Surroundings {
  client: CellarClient
  records: Records
  library: Library
  drafts: Drafts
  settings(): Settings
  warn(message: string): void
}

export class Repl {
  readonly owner: ReplOwner
  readonly #around: Surroundings
  readonly #view: ReplView
  readonly #tips = new Tips()
  /** Settles when the session can run cells, with any notes for the model's next result. */
  readonly #ready: Promise<string[]>
  /** Those of the calls that have begun. Their cells may be yet to be sent. */
  readonly #underWay = new Set<Cell['params']>()
  #target: EditTarget | undefined
  /** The source that the last edit gave, until it runs. */
  #edited: string | undefined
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
    this.#ready = this.#inherit(owner.origin()).catch((error) => [
      `note: variables from before this session was forked are gone (${messageOf(error)})`,
    ])
  }

  turnStarted(): void {
    this.#target = undefined
  }

  historyCompacted(): void {
    this.#owesVariableList = true
  }

  /** A subagent says whether it can be woken only after its fork has been made. */
  lifetimeDeclared(): void {
    if (this.#isStored) this.#claim()
  }

  /** The source of this turn's last cell. */
  get lastCode(): string | undefined {
    return this.#target?.code
  }

  /** Gives the source of this turn's last cell, edited. */
  async edit(args: unknown): Promise<Edited> {
    const result = await edit(this.#around.client, this.#target, args)
    if (result.edited) this.#edited = result.code
    return result
  }

  /** A narrower mode also holds for what is under way: a waiting cell, timers and children. */
  restrict(access: Access): void {
    const { client, warn } = this.#around
    const session = this.owner.id
    for (const params of this.#underWay) {
      params.access = ACCESS_MODES.find(
        (mode) => mode === access || mode === (params.access ?? 'workspace-write'),
      )
    }
    if (!this.#view.hasRun || client.pid === undefined) return
    client
      .request('restrict', { session, access })
      .catch((error) => warn(`could not narrow the access of ${session}: ${messageOf(error)}`))
  }

  run(cell: Cell): Promise<Outcome> {
    this.#underWay.add(cell.params)
    return this.#runWhenReady(cell).finally(() => this.#underWay.delete(cell.params))
  }

  async #runWhenReady(cell: Cell): Promise<Outcome> {
    const notes = (await unlessAborted(this.#ready, cell.signal))?.splice(0)
    if (!notes) return { logs: [], error: { kind: 'abort', message: 'cancelled before the cell started' } }
    this.#use()
    if (this.#isRecovering && this.#isStored && notes.length === 0) {
      this.#around.records.mark(this.owner.id, cell.callId, 'recovered')
    }
    this.#isRecovering = false
    // The model wrote this cell before it could be told.
    const rewinds = this.#takeRewinds()
    if (rewinds.length > 0) notes.push(`note: before this cell ran: ${rewinds.join(' ')}`)
    const outcome = await this.#view.whileRunning(() => this.#runWithEdit(cell))
    this.#tips.cellEnded(outcome.error?.message)
    return notes.length > 0 ? { ...outcome, logs: [...notes, ...outcome.logs] } : outcome
  }

  /** What the model should read before its next message. `rewoundTo` labels the state that this tells of. */
  async notices(signal: AbortSignal): Promise<{ texts: string[]; rewoundTo?: string }> {
    const tip = this.#tips.take(this.#around.settings())
    const owesList = this.#owesVariableList || this.#around.records.get(this.owner.id).rewinds.length > 0
    const list = owesList ? await unlessAborted(this.#variableList(), signal) : undefined
    if (signal.aborted) return { texts: [] }
    this.#owesVariableList = false
    const { rewoundTo } = this.#around.records.get(this.owner.id)
    return { texts: [...this.#takeRewinds(), list, tip].filter((text) => text !== undefined), rewoundTo }
  }

  /** Unloads the session, or deletes it if its agent cannot come back. */
  async release(): Promise<void> {
    await this.#ready
    if (!this.owner.isResumable()) return this.delete()
    const { client, records } = this.#around
    records.unload(this.owner.id)
    if (client.pid !== undefined) await client.request('close', { session: this.owner.id })
  }

  /** The record goes last, so that what is left after a failure is swept. */
  async delete(): Promise<void> {
    if (this.#isUsed) await this.#around.client.request('delete', { session: this.owner.id })
    this.#around.records.remove(this.owner.id)
  }

  /** Runs a cell, and then the edited cell that it asked for through `tools.edit_run_code`, if any. */
  async #runWithEdit(cell: Cell): Promise<Outcome> {
    const target = this.#target
    const scheduled = new ScheduledEdit(this.#around.client, target)
    const outcome = await this.#send(cell, cell.params.code, scheduled)
    if (!scheduled.wasRequested) return outcome

    // A cell that only carries an edit is not itself worth editing.
    this.#target = target
    const revision = await scheduled.revision()
    if (!revision) return outcome
    if (outcome.error || cell.signal?.aborted) {
      const note = 'note: the edited cell did not run, because this one failed'
      return { ...outcome, logs: [...outcome.logs, note] }
    }
    this.#around.records.markEdited(this.owner.id, cell.callId, revision)
    this.#edited = revision.after
    const revised = await this.#send(cell, revision.after, scheduled)
    const before = [...outcome.logs, ...shownAsLogs(outcome.value), JSON.stringify({ edited: true })]
    return { ...revised, logs: [...before, ...revised.logs] }
  }

  async #send(cell: Cell, code: string, scheduled: ScheduledEdit): Promise<Outcome> {
    const { client, settings, library, drafts } = this.#around
    const { params, signal } = cell
    const session = this.owner.id
    this.#target = { code, callSeq: params.callSeq }
    const isEdit = code === this.#edited
    this.#edited = undefined
    const globals = await library.selectionOf(session)
    const request = {
      ...params,
      ...runOptions(settings(), params.timeoutMs),
      globals,
      acceptsDrafts: offersGlobals(settings()),
      session,
      code,
      isEdit,
    }
    const callTool = (name: string, args: Json): Promise<Json> => {
      if (name === EDIT_TOOL.name) return scheduled.request(args)
      return name === SUBMIT_TOOL ? drafts.submit(session, args) : cell.callTool(name, args)
    }
    return client.run(request, { signal, callTool }).then(outcomeOf, (error) => {
      this.#isRecovering = error instanceof ServerLost
      return failureOf(error)
    })
  }

  #use(): void {
    if (!this.#isStored && this.#around.settings().durableReplay) this.#claim()
    this.#isUsed = true
  }

  #claim(): void {
    const endsWithProcess = this.owner.isResumable() ? undefined : process.pid
    this.#around.records.note(this.owner.id, { endsWithProcess })
    this.#isStored = true
  }

  #takeRewinds(): string[] {
    const { records } = this.#around
    const { rewinds } = records.get(this.owner.id)
    if (rewinds.length === 0) return []
    records.note(this.owner.id, { rewinds: [], rewoundTo: undefined })
    return [...rewinds, AFTER_REWIND]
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

  async #inherit(origin: Origin | undefined): Promise<string[]> {
    if (!origin) return []
    const { client, records, settings } = this.#around
    const { parent, landmarks, isNew } = origin
    if (isNew) records.inherit(this.owner.id, parent, new Set(landmarks.map(({ callId }) => callId)))
    if (landmarks.length === 0) return []
    if (!settings().durableReplay) throw new Error('durableReplay is off')
    this.#use()
    return fork(client, this.owner.id, origin)
  }
}
