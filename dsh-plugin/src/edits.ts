// `edit_run_code`: its schema, and the checks that come before Cellar applies the edits.
import type { Revision } from './api.ts'
import type { CellarClient } from './cellar/client.ts'
import type { Edited, Json } from './cellar/protocol.ts'
import { isObject } from './json.ts'
import { Queue } from './waiting.ts'

const string = { type: 'string' }
const integer = { type: 'integer' }
const listOf = (properties: object) => ({ type: 'array', items: { type: 'object', properties } })

export const EDIT_TOOL = {
  name: 'edit_run_code',
  description:
    "Edit this turn's last cell and run all of it again, side effects included. Give `edits` " +
    '(each old_string must occur once) or `regex_edits` (all four keys), 1-16 items.',
  parameters: {
    type: 'object',
    properties: {
      edits: listOf({ old_string: string, new_string: string }),
      regex_edits: listOf({ pattern: string, flags: string, replacement: string, expected_matches: integer }),
      expected_target_call_seq: integer,
    },
  },
}

/** The same tool, as a cell sees it on `tools`. */
export const EDIT_TOOL_IN_CELL = {
  ...EDIT_TOOL,
  description: `${EDIT_TOOL.description} The edited cell runs after this one, and is reported with it.`,
  returns: {
    type: 'object',
    properties: {
      accepted: { type: 'boolean' },
      scheduled: { type: 'boolean' },
      target_call_seq: integer,
      reason: string,
    },
  },
}

export interface EditTarget {
  code: string
  callSeq: number | undefined
}

function rejected(reason: string): Edited {
  return { edited: false, reason }
}

/** Gives the edited source, and runs nothing. `args` are as the model wrote them. */
export async function edit(
  client: CellarClient,
  target: EditTarget | undefined,
  args: unknown,
): Promise<Edited> {
  if (!isObject(args)) return rejected('the arguments must be a JSON object with edits or regex_edits')
  const { edits, regex_edits, expected_target_call_seq: expected, ...others } = args
  const [unknown] = Object.keys(others)
  if (unknown !== undefined) {
    return rejected(
      `unknown key "${unknown}": the keys are ${Object.keys(EDIT_TOOL.parameters.properties).join(', ')}`,
    )
  }
  if (expected !== undefined && !(Number.isSafeInteger(expected) && Number(expected) >= 0)) {
    return rejected('expected_target_call_seq must be an integer, 0 or more')
  }
  if (!target) return rejected('this turn has no cell to edit: send the whole cell with run_code')
  if (expected !== undefined && expected !== target.callSeq) {
    return rejected(`the last cell is call ${target.callSeq}, not ${expected}`)
  }
  return client.request('applyEdits', { code: target.code, edits, regex_edits })
}

/** The one edit that a call's cell may ask for through `tools.edit_run_code`. */
export class ScheduledEdit {
  wasRequested = false
  readonly #client: CellarClient
  readonly #target: EditTarget | undefined
  readonly #requests = new Queue()
  #revision: Revision | undefined

  constructor(client: CellarClient, target: EditTarget | undefined) {
    this.#client = client
    this.#target = target
  }

  /** Gives the tool's answer to the cell. */
  request(args: Json): Promise<Json> {
    this.wasRequested = true
    const target = this.#target
    return this.#requests.add(async (): Promise<Json> => {
      const result = this.#revision
        ? rejected('this cell has scheduled an edit already')
        : await edit(this.#client, target, args)
      if (!result.edited) return { accepted: false, scheduled: false, reason: result.reason }
      this.#revision = { before: target?.code ?? '', after: result.code }
      return { accepted: true, scheduled: true, target_call_seq: target?.callSeq ?? null }
    })
  }

  /** The edit that was accepted, once every request has its answer. */
  revision(): Promise<Revision | undefined> {
    return this.#requests.add(() => this.#revision)
  }
}
