// What the plugin keeps about a DSH session, in one JSON file each. DSH's log cannot hold it: a session
// with an event of an unknown type can no longer be resumed.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Choices, Draft, Mark } from './api.ts'
import { messageOf } from './errors.ts'
import { isObject } from './json.ts'

export interface SessionRecord {
  readonly choices: Choices
  /** Newest first. */
  readonly drafts: Draft[]
  readonly marks: [callId: string, marks: Mark[]][]
  /** Undos and restores that the model has not been told of yet. */
  readonly rewinds: string[]
}

export const NO_CHOICES: Choices = { use: [], skip: [], withdrawn: false }

const EMPTY: SessionRecord = { choices: NO_CHOICES, drafts: [], marks: [], rewinds: [] }
const MAX_MARKED_CALLS = 200

interface Host {
  warn(message: string): void
  /** Told before a session's record is written. */
  willStore(id: string): void
}

/** Synchronous, so that no other change can come between a read and the write that follows it. */
export class Records {
  readonly #folder: string
  readonly #host: Host
  readonly #loaded = new Map<string, SessionRecord>()

  constructor(folder: string, host: Host) {
    this.#folder = folder
    this.#host = host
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
    this.#host.willStore(id)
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
      this.#host.warn(`could not write the record of ${id}: ${messageOf(error)}`)
    }
  }

  mark(id: string, callId: string, mark: Mark): void {
    const marks = new Map(this.get(id).marks)
    marks.set(callId, [...(marks.get(callId) ?? []), mark])
    this.note(id, { marks: [...marks].slice(-MAX_MARKED_CALLS) })
  }

  unload(id: string): void {
    this.#loaded.delete(id)
  }

  remove(id: string): void {
    this.unload(id)
    rmSync(this.#fileOf(id), { force: true })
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
      renameSync(file, `${file}.damaged`)
      this.#host.warn(`${problem}, and is kept as ${file}.damaged`)
    } catch {
      this.#host.warn(problem)
    }
  }

  #fileOf(id: string): string {
    return join(this.#folder, `${encodeURIComponent(id)}.json`)
  }
}

function isRecord(value: unknown): value is SessionRecord {
  if (!isObject(value) || !isObject(value.choices)) return false
  return [value.choices.use, value.choices.skip, value.drafts, value.marks, value.rewinds].every(
    Array.isArray,
  )
}
