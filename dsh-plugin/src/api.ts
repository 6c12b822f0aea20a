// The contract of the guarded route, as types only, for the plugin and its panel.
//
// A request is a POST to `Route` of the JSON `{ op, ...params }`. The answer is `{ ok: true, ...result }`
// or, with a status from 400, `{ ok: false, error }`. An `error` is an English sentence for a person.
import type {
  Binding,
  CellResult,
  CheckpointParams,
  Entry,
  EntryInput,
  History,
  InspectParams,
  Methods,
  Page,
  Report,
  Saved,
  StoredEntry,
  SyntaxProblem,
} from './cellar/protocol.ts'
import type { Settings } from './settings.ts'

export type {
  Binding,
  CellResult,
  Entry,
  EntryInput,
  History,
  Page,
  Report,
  Saved,
  Settings,
  StoredEntry,
  SyntaxProblem,
}

export type Route = '/dsh-cellar/api'
export type Op = keyof Api
export type Params<O extends Op> = Api[O]['params']
export type Result<O extends Op> = Api[O]['result']
export type Reply<O extends Op> = ({ ok: true } & Result<O>) | { ok: false; error: string }

type Nothing = Record<never, never>
/** Any session that DSH has, whether or not it is open. Any other is a 400. */
type InSession = { sessionId: string }
/** The session gives its folder and permission mode. Without one, DSH's defaults apply. */
type MaybeInSession = { sessionId?: string }

/**
 * Only `settings.*`, `session.status` and `console.end` answer while `enabled` is off. The others give 403
 * then, as do `globals.*`, `console.run`, `drafts.*` and `session.choose` without `userBindingsEnabled`,
 * and `code.*` without `editorEnabled`.
 */
interface Api {
  'settings.get': { params: Nothing; result: SettingsView }
  /** `null` gives a key its default again. One bad value is a 400 that names it, and nothing changes. */
  'settings.update': {
    params: { patch: { [K in keyof Settings]?: Settings[K] | null } }
    result: SettingsView
  }

  /** Cheap enough to poll: it never asks Cellar. */
  'session.status': { params: InSession; result: SessionStatus }
  /** Does what `/binding use`, `skip` and `reset` do. `default` without an `id` resets all, and ends a withdrawal. */
  'session.choose': {
    params: InSession & { id?: string; choice: 'use' | 'skip' | 'default' }
    result: Choices
  }
  /**
   * Takes back what Cellar told this session's model of global bindings, and takes their names from its cells.
   * `ids` are the entries that were in use. Those that are chosen with `use` afterwards come back.
   */
  'session.withdraw': { params: InSession; result: { ids: string[] } }
  /** The edit that a call's cell made through `tools.edit_run_code`, if it is among the newest. */
  'session.edit': { params: InSession & { callId: string }; result: { edit?: Revision } }

  /**
   * Newest first. If the answer is late, as while a cell computes, this gives the last list that
   * was known, which may be empty, with `confirmed` false.
   */
  'repl.bindings': { params: InSession; result: { bindings: Binding[]; confirmed: boolean } }
  /** Gives `busy` after a second without an answer. A name or path that leads nowhere is a 500. */
  'repl.inspect': { params: InSession & InspectParams; result: OrBusy<Page> }
  /** The timeline and the memory use. Gives `busy` after a second without an answer. */
  'repl.history': { params: InSession; result: OrBusy<History> }
  /**
   * Takes back the last `cells` cells, by default one, and tells the model. It is a 409 while a cell runs,
   * or if `revision` is given and is no longer that of `session.status`.
   */
  'repl.undo': { params: InSession & { cells?: number; revision?: string }; result: Nothing }
  /** The model is told of a `restore`. It is a 409 while a cell runs. */
  'repl.checkpoint': { params: InSession & CheckpointParams; result: Nothing }

  // As in docs/protocol.md. A damaged store is a 500 that says where. To import a `.ts` file, the page
  // reads it and saves its text with `enabled: false`.
  'globals.list': {
    params: Nothing
    /** `importProblem` says why an existing file of PTC Plus could not be imported. */
    result: Methods['globals.list']['result'] & { importProblem?: string }
  }
  'globals.check': Methods['globals.check']
  'globals.save': Methods['globals.save']
  'globals.enable': Methods['globals.enable']
  'globals.remove': Methods['globals.remove']

  /**
   * Runs `code`, of at most 1 MiB, as a cell that sees the unsaved `entry` under its names. It has no `tools`.
   * The page makes up `consoleId`, of at most 64 characters. A console starts afresh when the entry's id, name,
   * scope, symbols or source differ from the last command's, and after a limit or 10 idle minutes.
   * It is a 409 while the console's last command runs. A fifth console ends the one that has been idle longest,
   * and is a 409 if all four are running.
   */
  'console.run': {
    params: MaybeInSession & { consoleId: string; entry: EntryInput; code: string }
    result: ConsoleAnswer
  }
  /** Stop, reset and leaving: ends the console and its variables. A running command fails with kind `abort`. */
  'console.end': { params: { consoleId: string }; result: { ended: boolean } }

  /** The session's last 20 requests, newest first. At most one is `pending`. */
  'drafts.list': { params: InSession; result: { drafts: Draft[] } }
  /** Saves the pending draft, which stays pending unless `saved` is true. Any other `requestId` is a 409. */
  'drafts.save': {
    /** `overwrite` replaces an entry that has changed since the request, after a `conflict`. */
    params: InSession & { requestId: string; enabled: boolean; overwrite?: boolean }
    result: Saved
  }
  /** Discards a request that is `pending` or `waiting`. Any other is a 409. */
  'drafts.discard': { params: InSession & { requestId: string }; result: Nothing }

  // As in docs/editor.md. A step that cannot be done, such as a write over a newer `version`, is a 500.
  // Without full access, a path that leads out of the workspace is a 403.
  'code.read': { params: AtPath & { fromLine?: number; toLine?: number }; result: { file: FileRead } }
  'code.validate': { params: AtPath & { content?: string }; result: { validation: FileCheck } }
  'code.write': { params: AtPath & Overwrite & { content: string }; result: { write: FileWrite } }
  'code.patch': {
    params: AtPath & Overwrite & { find: string; replace: string; all?: boolean }
    result: { patch: FileWrite & { replaced?: number } }
  }
  'code.revert': { params: AtPath; result: { reverted: FileStep & { from?: string; size?: number } } }

  /** What the installed plugins bring. Reads only: no server is started and no skill is loaded. */
  'plugins.scan': { params: Nothing; result: Scan }
}

export interface SettingsView {
  values: Settings
  defaults: Settings
  /** For each number. All of them are integers from 1. */
  maxima: Partial<Record<keyof Settings, number>>
}

export type OrBusy<T> = (T & { busy: false }) | { busy: true }

/** A session's departures from the entries that are enabled for all. Each list holds ids. */
export interface Choices {
  use: string[]
  skip: string[]
  /** While this is true, the session has only the entries in `use`. */
  withdrawn: boolean
}

export interface SessionStatus extends Choices {
  /** Changes when a cell starts or ends, and after an undo or a checkpoint action. */
  revision: string
  running: boolean
  /** Changes with each change to the global bindings through this route. */
  globalsRevision: string
  /** Changes whenever `drafts.list` would. */
  draftsRevision: string
  /** The request that the model has not answered yet. */
  waiting?: { requestId: string }
  /** The draft that awaits the person's choice. */
  pending?: { requestId: string; name: string }
  /** By call id, for the last 200 calls that have any. */
  marks: Record<string, Mark[]>
  settings: Settings
}

export type Mark =
  /** The model called another tool at top level, and the call became this cell. */
  | 'converted'
  /** The model's JSON was malformed, and was mended. */
  | 'repaired'
  /** The first cell on variables that came from before a restart, a resume or a fork. */
  | 'recovered'
  /** The call ran an edited cell. */
  | 'edited'

/** The source of a cell, around an edit. */
export type Revision = { before: string; after: string }

/** The `meta` of a top-level `edit_run_code` call. `ok` says whether the edited cell succeeded. */
export type EditMeta = ({ edited: true; ok: boolean } & Revision) | { edited: false }

export type ConsoleAnswer =
  /** `fresh`: the command began with no earlier variables. `ended`: it hit a limit or was stopped, so the next will. */
  | { ran: true; result: CellResult; fresh: boolean; ended: boolean }
  /** The entry is not valid. */
  | { ran: false; report: Report }

/** One `/binding new` or `/binding edit`, and what came of it. */
export interface Draft {
  requestId: string
  /** What the person asked for. */
  request: string
  /** In Unix milliseconds. */
  time: number
  /**
   * `waiting`: nothing valid has been submitted. `pending`: the person has to choose.
   * `superseded`: a later request took its place.
   */
  state: 'waiting' | 'pending' | 'saved-enabled' | 'saved-disabled' | 'discarded' | 'superseded'
  /** For an edit: the entry as it was when the request was made. */
  base?: { entry: Entry; version: string }
  /** What the model submitted. `entry.id` is absent from a new one until it is saved. */
  submission?: { entry: Omit<Entry, 'id' | 'enabled'> & { id?: string }; report: Report }
}

type AtPath = MaybeInSession & { path: string }
/** `version` is the one that was read. `force` overrides it and the syntax check. */
type Overwrite = { version?: string; force?: boolean }

type FileKind = 'js' | 'ts' | 'json' | 'yaml' | 'toml' | 'markdown' | 'css' | 'html' | 'text'

interface FileStep {
  /** The real path. */
  file: string
  message: string
}

export interface FileRead extends FileStep {
  kind: FileKind
  content: string
  size: number
  lines: number
  chars: number
  mtime: string
  version: string
}

interface FileCheck extends FileStep {
  ok: boolean
  kind: FileKind
  errors: SyntaxProblem[]
  notes: string[]
}

type FileWrite = FileCheck &
  (
    | { written: false }
    | { written: true; size: number; lines: number; version: string; backup?: string; forced: boolean }
  )

export interface Scan {
  /** By package name. Those that bring nothing are left out. */
  plugins: ScannedPlugin[]
  /** What could not be read. */
  problems: string[]
}

export interface ScannedPlugin {
  name: string
  skills: { name: string; description: string }[]
  /** `target` is the program or the URL's origin, without arguments or credentials. */
  mcpServers: { name: string; transport: string; target: string }[]
  toolGroups: { name: string; tools: string[] }[]
}
