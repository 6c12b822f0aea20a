// What the model is told about the REPL.
import type { Binding } from './cellar/protocol.ts'
import type { Settings } from './settings.ts'

/** Fixed text, so that requests keep their cached prefix. */
export const WORDING = {
  /** The description of the `run_code` tool. */
  tool:
    'Run a TypeScript cell in your persistent REPL. Call tools as `await tools.name(args)` per the ' +
    "declarations in the system prompt. Only what you print and the cell's result are shown, so keep them short.",
  /** The description of its `code` parameter. */
  code: 'The cell: top-level TypeScript.',
  /** Takes the place of DSH's rule on `return`. */
  output: 'Only what you print and the result are shown.',
}

/** The opening of the system prompt's section on `run_code`. DSH's rules for tool calls follow it. */
export function guideFor({ bindingUpdates }: Settings): string {
  const redeclaring =
    bindingUpdates === 'stateful'
      ? 'Declaring a name again replaces its value.'
      : 'A name cannot be declared again: use `let` and assign.'
  return [
    '`run_code` runs `code` as the next cell of your own persistent TypeScript REPL, in the working ' +
      'directory. `description` is a short summary of the cell.',
    '',
    '- Top-level variables, functions, classes and imports persist across calls and turns. ' +
      'Keep large results in variables, show only what you need, and reuse them by name: do not fetch or ' +
      'compute them again. `await repl.bindings()` lists them.',
    `- ${redeclaring} A cell that throws keeps the work it had finished.`,
    '- All TypeScript syntax but JSX works, without type checks, as do top-level `await`, `return`, ' +
      "`import` and `require`. Node's modules are there, under the session's file policy.",
    "- A cell's result is its `return` value, or else its last expression.",
    '- To fix a long cell, call `edit_run_code` instead of sending it again.',
    '- `await capabilities.search({ query })` gives the contracts of `tools`, `repl.state` (checkpoints) ' +
      'and `code.run` (a fresh REPL).',
    '- A subagent has its own REPL.',
  ].join('\n')
}

export function undoNotice(cells: number): string {
  return `The user undid ${cells === 1 ? 'the last cell' : `the last ${cells} cells`} of your REPL.`
}

export function restoreNotice(checkpoint: string): string {
  return `The user restored your REPL to the checkpoint ${JSON.stringify(checkpoint)}.`
}

/** Follows the notices above. */
export const AFTER_REWIND =
  'Variables have the values that they had at that point. Files, tool calls and other outside effects were not undone.'

export function shortened(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars).toWellFormed()}…` : text
}

const MAX_LISTED_VARIABLES = 60
const MAX_NAME_CHARS = 64

/** Values stay out: this arrives as a user message, and they may hold text from anywhere. */
export function variableList(bindings: Binding[]): string {
  if (bindings.length === 0) return 'Your REPL has no variables now. Declare again any that you need.'
  const names = bindings.slice(0, MAX_LISTED_VARIABLES).map(({ name, kind }) => {
    const shown = shortened(name, MAX_NAME_CHARS)
    return kind === 'variable' ? shown : `${shown} (${kind})`
  })
  if (bindings.length > names.length) names.push(`and ${bindings.length - names.length} more`)
  return (
    `Your REPL still has these variables, newest first: ${names.join(', ')}. ` +
    'Reuse them; `await repl.bindings()` shows their values.'
  )
}
