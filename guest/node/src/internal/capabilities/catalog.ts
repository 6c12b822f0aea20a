// What a cell can call: the host's tools, and the members of `repl` and `code`.

import { acceptsDrafts, describeTools } from 'cellar:native'

export interface Contract {
  namespace: string
  name: string
  description?: string
  parameters: object
  returns: object
  effect: string
  /** Who decides whether a call may run. */
  authority: 'host' | 'cellar'
  completeness: 'complete' | 'unknown'
  /** State comes back from a saved heap, so no call is ever made again. */
  replay: 'never'
}

export const NAMESPACES = ['tools', 'repl', 'code']

const string = { type: 'string' }
const boolean = { type: 'boolean' }
const listOf = (items: object) => ({ type: 'array', items })
const record = (properties: object, ...required: string[]) => ({ type: 'object', properties, required })

const OWN_MEMBERS = [
  {
    namespace: 'repl',
    name: 'bindings',
    description: "List this REPL's variables, newest first, with short previews.",
    parameters: record({}),
    returns: listOf(record({ name: string, kind: string, preview: string }, 'name', 'kind', 'preview')),
    effect: 'none',
  },
  {
    namespace: 'repl',
    name: 'state',
    description:
      'List, save, restore or delete named checkpoints of all variables. `save` takes the state at the end ' +
      'of this cell, and `restore` applies from the next. Files and tool calls are not undone.',
    parameters: record(
      { action: { ...string, enum: ['list', 'save', 'restore', 'delete'] }, name: string },
      'action',
    ),
    returns: record({
      names: listOf(string),
      mode: string,
      action: string,
      name: string,
      saved: boolean,
      restored: boolean,
      deleted: boolean,
    }),
    effect: 'repl-state',
  },
  {
    namespace: 'code',
    name: 'run',
    description: 'Run TypeScript source in a new, empty REPL that has the same tools.',
    parameters: record({ code: string, description: string }, 'code', 'description'),
    returns: record({ logs: listOf(string), result: {} }, 'logs'),
    effect: 'unknown',
  },
]

const DRAFT_MEMBER = {
  namespace: 'code',
  name: 'submitBindingDraft',
  description:
    'Hand in the draft of a global binding that was asked for. A person reviews it before it is saved.',
  parameters: record({ requestId: string, entry: { type: 'object' } }, 'requestId', 'entry'),
  returns: {},
  effect: 'unknown',
}

export function symbolOf({ namespace, name }: Contract): string {
  return `${namespace}.${name}`
}

/** Made anew for each call: the tools can change between cells, and the caller may change the result. */
export function catalog(): Contract[] {
  const tools = describeTools().map(
    ({ parameters = '{}', returns = '{}', ...named }): Contract => ({
      namespace: 'tools',
      ...named,
      parameters: JSON.parse(parameters),
      returns: JSON.parse(returns),
      effect: 'unknown',
      authority: 'host',
      completeness: 'unknown',
      replay: 'never',
    }),
  )
  const own = (acceptsDrafts() ? [...OWN_MEMBERS, DRAFT_MEMBER] : OWN_MEMBERS).map(
    (member): Contract => ({
      ...JSON.parse(JSON.stringify(member)),
      authority: 'cellar',
      completeness: 'complete',
      replay: 'never',
    }),
  )
  return [...tools.sort((a, b) => (a.name < b.name ? -1 : 1)), ...own]
}
