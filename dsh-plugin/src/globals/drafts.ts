// Requests for a global binding, and the drafts that a model submits for them. Only `save` reaches the
// store, and only a person calls it.
import { randomUUID } from 'node:crypto'
import type { Draft, Params } from '../api.ts'
import type { EntryInput, Json, Report, Saved } from '../cellar/protocol.ts'
import { Conflict } from '../errors.ts'
import { isObject } from '../json.ts'
import type { Records } from '../records.ts'
import { Queue } from '../waiting.ts'
import type { Library } from './library.ts'

/** Cellar sends `code.submitBindingDraft(x)` as a call of this tool. */
export const SUBMIT_TOOL = 'code.submitBindingDraft'

const MAX_DRAFTS = 20

type Submitted = NonNullable<Draft['submission']>['entry']

const BLANK: Partial<Submitted> = {
  scope: 'namespace',
  symbols: [],
  purpose: '',
  modelContext: { includeDeclaration: true, instructions: '' },
}

export class Drafts {
  readonly #records: Records
  readonly #library: Library
  /** A draft's state must not change while Cellar checks or saves it. */
  readonly #changes = new Queue()

  constructor(records: Records, library: Library) {
    this.#records = records
    this.#library = library
  }

  of(session: string): Draft[] {
    return this.#records.get(session).drafts
  }

  /** A pending draft stays until this request has one of its own. */
  request(session: string, request: string, base?: Draft['base']): Promise<Draft> {
    const draft: Draft = { requestId: randomUUID(), request, time: Date.now(), state: 'waiting', base }
    return this.#changes.add(() => {
      const all = [draft, ...superseding(this.of(session), 'waiting')]
      const drafts = all.filter(({ state }, index) => index < MAX_DRAFTS || state === 'pending')
      this.#records.set(session, { drafts })
      return draft
    })
  }

  /** `args` are as the model wrote them, and so each refusal is worded for it. */
  submit(session: string, args: unknown): Promise<Json> {
    return this.#changes.add(async () => {
      if (!isObject(args) || !isObject(args.entry) || Object.keys(args).sort().join() !== 'entry,requestId') {
        throw new Error('the argument must be { requestId, entry }, where entry is an object')
      }
      const draft = this.#waitingFor(session, args.requestId)
      const entry = await this.#completed(draft, args.entry)
      const report = await this.#library.check({
        entry: { ...entry, enabled: draft.base?.entry.enabled ?? true },
      })
      if (report.errors.length > 0) throw new Error(refusalOf(report))
      const others = superseding(this.of(session), 'pending')
      this.#put(session, { ...draft, state: 'pending', submission: { entry, report } }, others)
      return { accepted: true, saved: false, note: 'The user will review the draft, and may save it.' }
    })
  }

  save({ sessionId, requestId, enabled, overwrite }: Params<'drafts.save'>): Promise<Saved> {
    return this.#changes.add(async () => {
      const draft = this.#open(sessionId, requestId)
      if (!draft.submission) throw new Conflict('the model has not submitted a draft yet')
      const { entry } = draft.submission
      const version = overwrite ? await this.#versionOf(entry.id) : draft.base?.version
      const result = await this.#library.change('globals.save', { entry: { ...entry, enabled }, version })
      if (!result.saved) return result
      const submission = { entry: { ...entry, id: result.entry.id }, report: result.report }
      const state = enabled ? 'saved-enabled' : 'saved-disabled'
      this.#records.note(sessionId, {
        drafts: replacing(this.of(sessionId), { ...draft, submission, state }),
      })
      return result
    })
  }

  discard(session: string, requestId: string): Promise<void> {
    return this.#changes.add(() =>
      this.#put(session, { ...this.#open(session, requestId), state: 'discarded' }),
    )
  }

  #open(session: string, requestId: string): Draft {
    const draft = this.of(session).find((each) => each.requestId === requestId)
    if (draft?.state === 'waiting' || draft?.state === 'pending') return draft
    throw new Conflict(draft ? `that draft is ${draft.state} already` : 'this session has no such draft')
  }

  #waitingFor(session: string, requestId: unknown): Draft {
    const draft = this.of(session).find((each) => each.requestId === requestId)
    if (draft?.state === 'waiting') return draft
    if (draft?.submission) throw new Error('this request has its draft already, and only the first counts')
    throw new Error(
      draft
        ? `this request was ${draft.state}`
        : 'this session has no request with that requestId. The user makes one with `/binding new` or `/binding edit`',
    )
  }

  /** Fills in what the model left out. Cellar checks the types. */
  async #completed({ base }: Draft, given: Record<string, unknown>): Promise<Submitted> {
    if (given.folder !== undefined && given.folder !== base?.entry.folder) {
      // A review does not show it, and it decides which code an import runs.
      throw new Error('entry.folder cannot be chosen: leave it out')
    }
    if (base && given.id !== undefined && given.id !== base.entry.id) {
      throw new Error(`entry.id is fixed: leave it out, or give ${JSON.stringify(base.entry.id)}`)
    }
    if (!base && (await this.#versionOf(given.id))) {
      throw new Error(`another binding has the id ${JSON.stringify(given.id)}: leave entry.id out`)
    }
    const start = base?.entry ?? BLANK
    const { modelContext = {} } = given
    const { enabled: _theUsersChoice, ...entry } = {
      ...start,
      ...given,
      modelContext: isObject(modelContext) ? { ...start.modelContext, ...modelContext } : modelContext,
    } as EntryInput
    return entry as Submitted
  }

  async #versionOf(id: unknown): Promise<string | undefined> {
    return (await this.#library.list()).entries.find(({ entry }) => entry.id === id)?.version
  }

  #put(session: string, draft: Draft, among = this.of(session)): void {
    this.#records.set(session, { drafts: replacing(among, draft) })
  }
}

function replacing(drafts: Draft[], draft: Draft): Draft[] {
  return drafts.map((each) => (each.requestId === draft.requestId ? draft : each))
}

function superseding(drafts: Draft[], state: Draft['state']): Draft[] {
  return drafts.map((draft) => (draft.state === state ? { ...draft, state: 'superseded' } : draft))
}

function refusalOf({ errors }: Report): string {
  const lines = errors.map(({ field, message, line, column }) => {
    const place = line === undefined ? '' : `, line ${line}, column ${column}`
    return `entry.${field}${place}: ${message}`
  })
  return ['the draft is not valid. Correct it and submit it again:', ...lines].join('\n')
}
