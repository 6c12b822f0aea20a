// The file editor as a model's tool and as HTTP operations. Cellar does the checking and the writing.
import type { CellarClient } from './cellar/client.ts'
import { EDITOR_STEPS, type EditorResult, type EditorStep } from './cellar/protocol.ts'
import { HttpError, type Operation, type Operations } from './http.ts'
import type { Settings } from './settings.ts'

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
  return Object.fromEntries(Object.keys(STEP_FIELDS).map((field) => [field, input[field]]))
}

export function editorText({ message, errors = [], notes = [], content }: EditorResult): string {
  const problems = errors.map(
    ({ line, column, message, frame, old }) =>
      `line ${line}, column ${column}: ${message}${old ? ' (old)' : ''}\n${frame.trimEnd()}`,
  )
  const lines = [message, ...problems, ...notes.map((note) => `note: ${note}`)]
  return (content === undefined ? lines : [...lines, '', content]).join('\n')
}

const REPLY_KEYS: Record<EditorStep, string> = {
  read: 'file',
  validate: 'validation',
  write: 'write',
  patch: 'patch',
  revert: 'reverted',
}

export function editorOperations(client: CellarClient, settings: () => Settings): Operations {
  const operation =
    (step: EditorStep): Operation =>
    async (body, place) => {
      if (!offersEditor(settings())) throw new HttpError(403, 'the editor is turned off in the settings')
      const params = { ...stepFields(body), version: body.version, step, ...place }
      return { [REPLY_KEYS[step]]: await client.request('code', params) }
    }
  return new Map(EDITOR_STEPS.map((step) => [`code.${step}`, operation(step)]))
}

export function offersEditor({ enabled, editorEnabled }: Settings): boolean {
  return enabled && editorEnabled
}
