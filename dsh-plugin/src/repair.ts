// Turns a tool call that the model got nearly right into the call that it meant.

export interface RawCall {
  name: string
  /** JSON text, as the model wrote it. */
  arguments: string
}

export interface Toolset {
  /** Whether the model was offered this tool at top level. */
  isOffered(name: string): boolean
  /** Whether the tool exists and its schema accepts these arguments. */
  accepts(name: string, args: object): boolean
}

export const RUN_CODE = 'run_code'

/** Gives the call to make instead, or `undefined` to let the call, and any error it earns, stand. */
export function repairCall(call: RawCall, tools: Toolset): RawCall | undefined {
  const { name } = call
  const sent = parseObject(call.arguments || '{}')
  if (sent && tools.isOffered(name)) return undefined

  const args = sent ?? parseWithoutSurplusBrace(call.arguments)
  if (!args || !tools.accepts(name, name === RUN_CODE ? (withDescription(args) ?? args) : args)) {
    return undefined
  }
  if (tools.isOffered(name)) return { name, arguments: JSON.stringify(args) }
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

export function parseObject(json: string): object | undefined {
  try {
    const value: unknown = JSON.parse(json)
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

function parseWithoutSurplusBrace(json: string): object | undefined {
  const trimmed = json.trimEnd()
  return trimmed.endsWith('}') ? parseObject(trimmed.slice(0, -1)) : undefined
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The cell stays in the model's history as an example, so it is written as the model should write it. */
function cellCalling(name: string, args: object): string {
  const member = /^[A-Za-z_$][\w$]*$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`
  const json = JSON.stringify(args)
  // In a literal, but not in JSON, this key sets the prototype.
  const argument = json.includes('"__proto__"') ? `JSON.parse(${JSON.stringify(json)})` : json
  return `return await tools${member}(${argument})`
}
