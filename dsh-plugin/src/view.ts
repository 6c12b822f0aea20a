// A person's view of one session's REPL: looking into it, and winding it back. It needs no live agent.
import { randomUUID } from 'node:crypto'
import type { OrBusy, Result } from './api.ts'
import type { Binding, CheckpointParams, History, InspectParams, Page } from './cellar/protocol.ts'
import { Conflict } from './errors.ts'
import { restoreNotice, undoNotice } from './prompt.ts'
import type { Surroundings } from './repl.ts'
import { Queue, unlessAborted } from './waiting.ts'

const LIST_WAIT_MS = 250
const PAGE_WAIT_MS = 1000
const MAX_REWINDS_TOLD = 10

const NO_HISTORY: History = { cells: [], checkpoints: [], memoryBytes: 0, storedBytes: 0 }

export class ReplView {
  readonly #session: string
  readonly #around: Surroundings
  readonly #reads = new Queue()
  #revision: string = randomUUID()
  #cellsRunning = 0
  #hasRun = false
  #isOnlyInMemory = false
  #lastList: Binding[] = []

  constructor(session: string, around: Surroundings) {
    this.#session = session
    this.#around = around
  }

  get revision(): string {
    return this.#revision
  }

  get running(): boolean {
    return this.#cellsRunning > 0
  }

  get hasRun(): boolean {
    return this.#hasRun
  }

  /** False if asking Cellar would only open what an earlier `durableReplay` left on disk. */
  get mayHaveState(): boolean {
    return this.#hasRun || this.#around.settings().durableReplay
  }

  /** Whether the last cell ran with `durableReplay` off. */
  get isOnlyInMemory(): boolean {
    return this.#isOnlyInMemory
  }

  async whileRunning<T>(cell: () => Promise<T>): Promise<T> {
    this.#isOnlyInMemory = !this.#around.settings().durableReplay
    this.#hasRun = true
    this.#cellsRunning++
    try {
      return await this.#changing(cell)
    } finally {
      this.#cellsRunning--
    }
  }

  async bindings(): Promise<Result<'repl.bindings'>> {
    if (!this.mayHaveState) return { bindings: [], confirmed: true }
    const { busy } = await this.#read(this.running ? LIST_WAIT_MS : 3 * PAGE_WAIT_MS, async () => {
      const answer = await this.#around.client.request('bindings', { session: this.#session })
      this.#lastList = answer.bindings
      return answer
    })
    return { bindings: this.#lastList, confirmed: !busy }
  }

  async inspect(params: InspectParams): Promise<OrBusy<Page>> {
    this.#requireState()
    return this.#read(PAGE_WAIT_MS, () =>
      this.#around.client.request('inspect', { ...params, session: this.#session }),
    )
  }

  async history(): Promise<OrBusy<History>> {
    if (!this.mayHaveState) return { ...NO_HISTORY, busy: false }
    return this.#read(PAGE_WAIT_MS, () => this.#around.client.request('history', { session: this.#session }))
  }

  /** `revision` is the state that the person saw, and so says which cells they mean. */
  async undo(cells = 1, revision = this.#revision): Promise<void> {
    this.#requireRest()
    if (revision !== this.#revision) throw new Conflict('the session has changed: look at its cells again')
    const { client } = this.#around
    const session = this.#session
    await this.#rewind(undoNotice(cells), (label) => client.request('undo', { session, cells, label }))
  }

  async checkpoint({ action, name }: CheckpointParams): Promise<void> {
    this.#requireRest()
    const request = (label?: string) =>
      this.#around.client.request('checkpoint', { session: this.#session, action, name, label })
    await (action === 'restore' ? this.#rewind(restoreNotice(name), request) : this.#changing(request))
  }

  /**
   * A cell that computes holds up every read. Cellar is sent one at a time, and none that nobody waits
   * for any more, so a page that polls leaves no backlog for the next cell.
   */
  async #read<T>(waitMs: number, request: () => Promise<T>): Promise<OrBusy<T>> {
    const patience = AbortSignal.timeout(waitMs)
    const reading = this.#reads.add(() => (patience.aborted ? undefined : request()))
    const answer = await unlessAborted(reading, patience)
    return answer ? { ...answer, busy: false } : { busy: true }
  }

  async #changing<T>(change: () => Promise<T>): Promise<T> {
    this.#revision = randomUUID()
    try {
      return await change()
    } finally {
      this.#revision = randomUUID()
    }
  }

  #requireState(): void {
    if (!this.mayHaveState) throw new Conflict('this session has run no cell since DSH started')
  }

  #requireRest(): void {
    this.#requireState()
    if (this.running) throw new Conflict('a cell is running: wait for it, or stop it')
  }

  /** The model will be told. The label lets a fork of the history that has the notice find this state. */
  #rewind(notice: string, request: (label: string) => Promise<unknown>): Promise<void> {
    const { records } = this.#around
    return this.#changing(async () => {
      const rewoundTo = randomUUID()
      await request(rewoundTo)
      const rewinds = [...records.get(this.#session).rewinds, notice].slice(-MAX_REWINDS_TOLD)
      records.note(this.#session, { rewinds, rewoundTo })
    })
  }
}
