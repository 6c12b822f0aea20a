// The file editor as a model's tool. Cellar does the checking and the writing.
import { EDITOR_STEPS, type EditorResult } from './cellar/protocol.ts'

/** In order of preference. */
export const EDITOR_TOOL_NAMES = ['toolbox', 'cellar_toolbox'] as const

const STEP_FIELDS = {
  path: { type: 'string' },
  content: { type: 'string' },
  find: { type: 'string' },
  replace: { type: 'string' },
  all: { type: 'boolean' },
  force: { type: 'boolean' },
  fromLine: { type: 'integer' },
  toLine: { type: 'integer' },
}

export const STEP_FIELD_NAMES = Object.keys(STEP_FIELDS)

/** Terse, because it is in every request. A refusal explains the rule that was broken. */
export const EDITOR_TOOL = {
  description: 'File editor. Saves only valid syntax: check `ok`.',
  properties: {
    action: { type: 'string', enum: ['code'] },
    step: { type: 'string', enum: [...EDITOR_STEPS] },
    ...STEP_FIELDS,
  },
  required: ['action', 'path'],
}

/** Leaves out everything else, so that a caller cannot choose its own `access` or `cwd`. */
export function stepFields(input: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(STEP_FIELD_NAMES.map((field) => [field, input[field]]))
}

export function editorText({ message, errors = [], notes = [], content }: EditorResult): string {
  const problems = errors.map(
    ({ line, column, message, frame, old }) =>
      `line ${line}, column ${column}: ${message}${old ? ' (old)' : ''}\n${frame.trimEnd()}`,
  )
  const lines = [message, ...problems, ...notes.map((note) => `note: ${note}`)]
  return (content === undefined ? lines : [...lines, '', content]).join('\n')
}
