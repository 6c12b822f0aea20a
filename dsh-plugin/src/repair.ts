// Turns a tool call that the model got nearly right into the call that it meant.
import { EDIT_TOOL } from './edits.ts'
import { isObject, parseObject } from './json.ts'

interface RawCall {
  name: string
  /** JSON text, as the model wrote it. */
  arguments: string
}

export interface Toolset {
  /** Whether DSH will run this tool at top level. */
  isCallable(name: string): boolean
  /** Whether the tool exists and its schema accepts these arguments. */
  accepts(name: string, args: object): boolean
  /** Whether a call of any other tool should become a cell. */
  wrapsInCell: boolean
  /** When a missing `description` is filled in: as the call is run, already in the reply, or never. */
  describes: 'on-dispatch' | 'in-reply' | 'never'
}

export const RUN_CODE = 'run_code'

/** Gives the call to make instead, or `undefined` to let the call, and any error it earns, stand. */
export function repairCall(call: RawCall, tools: Toolset): RawCall | undefined {
  const { name } = call
  const isCallable = tools.isCallable(name)
  const sent = parseObject(call.arguments || '{}')
  const args = sent ?? parseWithoutSurplusBrace(call.arguments)
  if (!args) return undefined

  const described = name === RUN_CODE && tools.describes !== 'never' ? withDescription(args) : undefined
  const repaired = (tools.describes === 'in-reply' && described) || args
  if (isCallable && repaired === sent) return undefined
  // An edit checks its own arguments, and the model was offered it even where DSH cannot call it.
  const isEdit = name === EDIT_TOOL.name
  if (!isEdit && !tools.accepts(name, described ?? args)) return undefined
  if (isCallable) return { name, arguments: JSON.stringify(repaired) }
  if (!isEdit && !tools.wrapsInCell) return undefined
  const cell = { code: cellCalling(name, args), description: `Call ${name}` }
  return { name: RUN_CODE, arguments: JSON.stringify(cell) }
}

/** Completes `run_code` arguments that lack a description. Gives `undefined` for any others. */
export function withDescription(args: unknown): object | undefined {
  if (!isObject(args) || typeof args.code !== 'string') return undefined
  const description = args.description ?? ''
  if (typeof description !== 'string' || description.trim()) return undefined
  return { ...args, description: 'Run a cell' }
}

function parseWithoutSurplusBrace(json: string): object | undefined {
  const trimmed = json.trimEnd()
  return trimmed.endsWith('}') ? parseObject(trimmed.slice(0, -1)) : undefined
}

/** The cell stays in the model's history as an example, so it is written as the model should write it. */
function cellCalling(name: string, args: object): string {
  const member = /^[A-Za-z_$][\w$]*$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`
  const json = JSON.stringify(args)
  // In a literal, but not in JSON, this key sets the prototype.
  const argument = json.includes('"__proto__"') ? `JSON.parse(${JSON.stringify(json)})` : json
  return `return await tools${member}(${argument})`
}
