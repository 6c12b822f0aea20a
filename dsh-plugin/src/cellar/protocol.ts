// The messages of `cellar serve` that the plugin uses. docs/protocol.md is the contract.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json }

export type Access = 'isolated' | 'read-only' | 'workspace-write' | 'danger-full-access'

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

export interface RunParams extends RunOptions {
  session: string
  code: string
  cwd?: string
  access?: Access
  /** A list is serialised once, so it must not change after it has been sent. */
  tools?: readonly Tool[]
  label?: string
  callSeq?: number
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

export interface StoredSession {
  name: string
  cells: number
  bytes: number
  modified: number
}

export interface Binding {
  name: string
  kind: 'variable' | 'function' | 'class' | 'import'
}

export type Edited = { edited: true; code: string } | { edited: false; reason: string }

export const EDITOR_STEPS = ['read', 'validate', 'write', 'patch', 'revert'] as const

export type EditorStep = (typeof EDITOR_STEPS)[number]

/** Where a path starts, and what may be done to it. */
export type Place = Pick<RunParams, 'cwd' | 'access'>

/** The fields that each step takes are in docs/editor.md. The server checks them. */
export type EditorParams = Place & { step?: EditorStep; reader?: string; [field: string]: unknown }

export interface EditorResult {
  file: string
  message: string
  content?: string
  errors?: { line: number; column: number; message: string; frame: string; old: boolean }[]
  notes?: string[]
  ok?: boolean
}

type SessionParams = { session: string }

export interface Methods {
  run: { params: RunParams; result: CellResult }
  applyEdits: { params: { code: string; edits?: unknown; regex_edits?: unknown }; result: Edited }
  code: { params: EditorParams; result: EditorResult }
  bindings: { params: SessionParams; result: { bindings: Binding[] } }
  cancel: { params: SessionParams; result: { cancelled: boolean } }
  fork: { params: SessionParams & { to: string; label?: string }; result: object }
  close: { params: SessionParams; result: object }
  delete: { params: SessionParams; result: { deleted: boolean } }
  sessions: { params: object; result: { sessions: StoredSession[] } }
}

export type Method = keyof Methods
export type Params<M extends Method> = Methods[M]['params']
export type Result<M extends Method> = Methods[M]['result']
