// What the model is told about the REPL. It is fixed text, so that requests keep their cached prefix.

export interface Wording {
  /** The description of the `run_code` tool. */
  tool: string
  /** The description of its `code` parameter. */
  code: string
  /** The opening of the system prompt's section on `run_code`. DSH's rules for tool calls follow it. */
  guide: string
}

export const WORDING: Wording = {
  tool:
    'Run a TypeScript cell in your persistent REPL: its top-level variables, functions and imports stay ' +
    'for later calls. Call tools as `await tools.name(args)` per the declarations in the system prompt. ' +
    "Only what you print and the cell's result are shown, so keep them short. " +
    'Images from tools are attached after the run.',
  code: 'The cell: top-level TypeScript.',
  guide: [
    '`run_code` runs `code` as the next cell of your own persistent TypeScript REPL, in the working ' +
      'directory. `description` is a short summary of the cell.',
    '',
    '- Top-level variables, functions, classes and imports persist across calls, turns and restarts. ' +
      'Keep large results in variables, show only what you need, and reuse them by name: do not fetch or ' +
      'compute them again.',
    '- Declaring a name again replaces its value. A cell that throws keeps the work it had finished.',
    '- All TypeScript syntax but JSX works, without type checks, as do top-level `await`, `return`, ' +
      "`import` and `require`. Node's `fs` and `path` are there, under the session's file policy.",
    "- A cell's result is its `return` value, or else its last expression.",
    '- A subagent has its own REPL.',
  ].join('\n'),
}
