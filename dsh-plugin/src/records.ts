// What the plugin keeps about a DSH session, in one JSON file each. DSH's log cannot hold it: a session
// with an event of an unknown type can no longer be resumed. The file also claims the session's REPL for
// this profile's sweep.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Choices, Draft, Mark, Revision } from './api.ts'
import { messageOf } from './errors.ts'
import { isObject } from './json.ts'

interface SessionRecord {
  readonly choices: Choices
  /** Newest first. */
  readonly drafts: Draft[]
  readonly marks: [callId: string, marks: Mark[]][]
  /** Those that were made inside a cell. DSH stores no `meta` for a `run_code` call. */
  readonly edits: [callId: string, edit: Revision][]
  /** Undos and restores that the model has not been told of yet. */
  readonly rewinds: string[]
  /** The label of the state that the last of them led to. */
  readonly rewoundTo?: string
  /** For a session that cannot be resumed: the DSH process that runs it. */
  readonly endsWithProcess?: number
}

export const NO_CHOICES: Choices = { use: [], skip: [], withdrawn: false }

const EMPTY: SessionRecord = { choices: NO_CHOICES, drafts: [], marks: [], edits: [], rewinds: [] }
const MAX_MARKED_CALLS = 200
const MAX_EDIT_CHARS = 2 ** 20
const DAMAGED = '.damaged'
const FILE_NAME = /^(.*)\.json(\.damaged)?$/

/** Synchronous, so that no other change can come between a read and the write that follows it. */
export class Records {
  readonly #folder: string
  readonly #warn: (message: string) => void
  readonly #loaded = new Map<string, SessionRecord>()

  constructor(folder: string, warn: (message: string) => void) {
    this.#folder = folder
    this.#warn = warn
  }

  get(id: string): SessionRecord {
    const record = this.#loaded.get(id) ?? this.#read(id)
    this.#loaded.set(id, record)
    return record
  }

  /** Throws, and changes nothing, if the record cannot be written. */
  set(id: string, change: Partial<SessionRecord>): void {
    const record = { ...this.get(id), ...change }
    const file = this.#fileOf(id)
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    writeFileSync(`${file}.new`, JSON.stringify(record), { mode: 0o600 })
    renameSync(`${file}.new`, file)
    this.#loaded.set(id, record)
  }

  /** For what has happened already: if it cannot be written, it is kept in memory. */
  note(id: string, change: Partial<SessionRecord>): void {
    try {
      this.set(id, change)
    } catch (error) {
      this.#loaded.set(id, { ...this.get(id), ...change })
      this.#warn(`could not write the record of ${id}: ${messageOf(error)}`)
    }
  }

  mark(id: string, callId: string, mark: Mark): void {
    const marks = new Map(this.get(id).marks)
    marks.set(callId, [...new Set(marks.get(callId)).add(mark)])
    this.note(id, { marks: [...marks].slice(-MAX_MARKED_CALLS) })
  }

  /** The newest edit is kept whatever its size. */
  markEdited(id: string, callId: string, edit: Revision): void {
    const all: SessionRecord['edits'] = [...this.get(id).edits, [callId, edit]]
    let chars = 0
    const lastToGo = all.findLastIndex(([, { before, after }], index) => {
      chars += before.length + after.length
      return chars > MAX_EDIT_CHARS && index < all.length - 1
    })
    this.note(id, { edits: all.slice(lastToGo + 1).slice(-MAX_MARKED_CALLS) })
    this.mark(id, callId, 'edited')
  }

  /** A fork or a subagent begins with its parent's choices, and with the cards of the calls that it took. */
  inherit(id: string, parent: string, callIds: ReadonlySet<string | undefined>): void {
    if (this.get(id) !== EMPTY) return
    const { choices, marks, edits } = this.get(parent)
    const isTaken = ([callId]: [string, unknown]) => callIds.has(callId)
    const record = { ...EMPTY, choices, marks: marks.filter(isTaken), edits: edits.filter(isTaken) }
    if (!isDeepStrictEqual(record, EMPTY)) this.note(id, record)
  }

  /** The sessions that have a file, even a damaged one. */
  async ids(): Promise<string[]> {
    const names = existsSync(this.#folder) ? await readdir(this.#folder) : []
    return [...new Set(names.flatMap((name) => FILE_NAME.exec(name)?.[1] ?? []))].map(decodeURIComponent)
  }

  /** In Unix milliseconds, or 0 without a file. */
  writtenAt(id: string): number {
    return statSync(this.#fileOf(id), { throwIfNoEntry: false })?.mtimeMs ?? 0
  }

  unload(id: string): void {
    this.#loaded.delete(id)
  }

  remove(id: string): void {
    this.unload(id)
    for (const ending of ['', DAMAGED]) rmSync(this.#fileOf(id) + ending, { force: true })
  }

  #read(id: string): SessionRecord {
    const file = this.#fileOf(id)
    try {
      const record: unknown = JSON.parse(readFileSync(file, 'utf8'))
      if (isRecord(record)) return record
      throw new Error('it is not a record')
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.#setAside(file, error)
      return EMPTY
    }
  }

  #setAside(file: string, cause: unknown): void {
    const problem = `${file} cannot be read (${messageOf(cause)})`
    try {
      renameSync(file, file + DAMAGED)
      this.#warn(`${problem}, and is kept as ${file}${DAMAGED}`)
    } catch {
      this.#warn(problem)
    }
  }

  #fileOf(id: string): string {
    return join(this.#folder, `${encodeURIComponent(id)}.json`)
  }
}

function isRecord(value: unknown): value is SessionRecord {
  if (!isObject(value) || !isObject(value.choices)) return false
  const { choices, drafts, marks, edits, rewinds } = value
  return [choices.use, choices.skip, drafts, marks, edits, rewinds].every(Array.isArray)
}
