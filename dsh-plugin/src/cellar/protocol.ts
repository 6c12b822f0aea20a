// The messages of `cellar serve` that the plugin uses. docs/protocol.md is the contract.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json }

/** The narrowest first. */
export const ACCESS_MODES = ['isolated', 'read-only', 'workspace-write', 'danger-full-access'] as const
export type Access = (typeof ACCESS_MODES)[number]

export interface Tool {
  name: string
  description?: string
  parameters?: object
  returns?: object
}

export interface RunOptions {
  bindingUpdates?: 'stateful' | 'protected'
  store?: boolean
  timeoutMs?: number
  computeMs?: number
  maxMemoryMb?: number
  maxNestedRunCodeDepth?: number
  maxOutputBytes?: number
  maxValueNodes?: number
  maxValueEdges?: number
  maxValueArrayLength?: number
  maxValueBigIntDigits?: number
}

/** Which global bindings a cell sees: all that are enabled, none, or those with these changes. */
export type Globals = boolean | { use?: string[]; skip?: string[]; draft?: EntryInput }

export interface RunParams extends RunOptions {
  session: string
  code: string
  cwd?: string
  access?: Access
  /** A list is serialised once, so it must not change after it has been sent. */
  tools?: readonly Tool[]
  label?: string
  callSeq?: number
  /** Whether the code is an edited form of the last cell. */
  isEdit?: boolean
  globals?: Globals
  acceptsDrafts?: boolean
}

export type FailureKind = 'exception' | 'timeout' | 'abort' | 'worker-exit' | 'invalid-output'

export interface CellResult {
  ok: boolean
  value?: Json
  text?: string
  logs: string[]
  error?: { code: string; kind: FailureKind; message: string; line?: number; column?: number }
}

export interface ToolCall {
  session: string
  name: string
  args: Json
}

interface StoredSession {
  name: string
  cells: number
  bytes: number
  modified: number
}

export interface Binding {
  name: string
  kind: 'variable' | 'function' | 'class' | 'import'
  /** The declaration, and where it starts in its cell. */
  source: string
  line: number
  column: number
  reuseCount: number
  preview: string
}

export interface InspectParams {
  name: string
  /** Positions among the entries of each value on the way. */
  path?: number[]
  offset?: number
  /** 50 by default, and at most 500. */
  limit?: number
}

/** Some of a value's entries. */
export interface Page {
  type: string
  preview: string
  total: number
  /** Present when the page holds records. */
  columns?: string[]
  /** An entry of size 0 does not open. `cells` has one item for each column. */
  entries: { key: string; type: string; preview: string; size: number; cells?: (string | null)[] }[]
}

export interface History {
  /** Oldest first. `time` is in Unix milliseconds, and `checkpoints` name the state after the cell. */
  cells: { number: number; source: string; ok: boolean; time: number; checkpoints: string[] }[]
  checkpoints: string[]
  memoryBytes: number
  storedBytes: number
}

export interface CheckpointParams {
  action: 'save' | 'restore' | 'delete'
  name: string
}

/** A global binding. */
export interface Entry {
  id: string
  name: string
  scope: 'namespace' | 'top-level'
  /** The exports to offer. Empty means all. */
  symbols: string[]
  purpose: string
  enabled: boolean
  source: string
  modelContext: { includeDeclaration: boolean; instructions: string }
  /** Where its imports resolve, if not beside the store. A save that leaves it out keeps it. */
  folder?: string
}

export type EntryInput = Pick<Entry, 'name' | 'source'> &
  Partial<Omit<Entry, 'modelContext'>> & { modelContext?: Partial<Entry['modelContext']> }

export interface Report {
  exports: string[]
  /** The names that cells get. */
  names: string[]
  /** The interface for the model. */
  declaration: string
  /** Empty when the entry is valid. */
  errors: { field: string; message: string; line?: number; column?: number }[]
}

export interface StoredEntry {
  entry: Entry
  /** Names the entry's content. A save or a removal gives the version that it replaces. */
  version: string
  report: Report
}

export type Saved = ({ saved: true } & StoredEntry) | { saved: false; conflict: boolean; report: Report }

export interface GlobalsContext {
  /** The entries in use. */
  ids: string[]
  /** What to tell the model of them. */
  text: string
  /** Why any chosen entry is left out. */
  errors: string[]
}

export type Edited = { edited: true; code: string } | { edited: false; reason: string }

export const EDITOR_STEPS = ['read', 'validate', 'write', 'patch', 'revert'] as const

export type EditorStep = (typeof EDITOR_STEPS)[number]

/** Where a path starts, and what may be done to it. */
export type Place = Pick<RunParams, 'cwd' | 'access'>

/** The fields that each step takes are in docs/editor.md. The server checks them. */
type EditorParams = Place & { step?: EditorStep; reader?: string; [field: string]: unknown }

export interface SyntaxProblem {
  line: number
  column: number
  message: string
  frame: string
  old: boolean
}

/** What the results of all steps have in common. */
export interface EditorResult {
  file: string
  message: string
  content?: string
  errors?: SyntaxProblem[]
  notes?: string[]
  ok?: boolean
}

type SessionParams = { session: string }

export interface Methods {
  run: { params: RunParams; result: CellResult }
  applyEdits: { params: { code: string; edits?: unknown; regex_edits?: unknown }; result: Edited }
  code: { params: EditorParams; result: EditorResult }
  bindings: { params: SessionParams; result: { bindings: Binding[] } }
  inspect: { params: SessionParams & InspectParams; result: Page }
  history: { params: SessionParams; result: History }
  undo: { params: SessionParams & { cells?: number; label?: string }; result: object }
  checkpoint: { params: SessionParams & CheckpointParams & { label?: string }; result: object }
  restrict: { params: SessionParams & { access: Access }; result: object }
  cancel: { params: SessionParams; result: { cancelled: boolean } }
  fork: { params: SessionParams & { to: string; label?: string }; result: object }
  close: { params: SessionParams; result: object }
  delete: { params: SessionParams; result: { deleted: boolean } }
  sessions: { params: object; result: { sessions: StoredSession[] } }
  'globals.list': { params: object; result: { path: string; entries: StoredEntry[] } }
  'globals.check': { params: { entry: EntryInput }; result: Report }
  'globals.save': { params: { entry: EntryInput; version?: string }; result: Saved }
  'globals.enable': { params: { id: string; enabled: boolean }; result: Saved }
  'globals.remove': {
    params: { id: string; version?: string }
    result: { removed: boolean; conflict: boolean }
  }
  'globals.import': { params: { path: string }; result: { imported: number } }
  'globals.context': { params: { globals?: Globals }; result: GlobalsContext }
}

export type Method = keyof Methods
export type Params<M extends Method> = Methods[M]['params']
export type Result<M extends Method> = Methods[M]['result']
