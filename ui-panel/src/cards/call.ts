// What a tool card shows, read from DSH's record of the call. The model may have sent anything.
import { isObject } from '../../../dsh-plugin/src/json.ts'
import type { ToolCall } from '../dsh.ts'
import type { EditMeta } from '../route.ts'

export interface CellCall {
  status: 'running' | 'done' | 'failed' | 'stopped' | 'rejected'
  summary: string
  /** The cell that ran, where it is known. */
  source?: string
  /** The cell before its edit. */
  before?: string
  /** The arguments as they were sent, for a call with no source. */
  request: string
  output: string
  /** The first line of the diagnostic. */
  error?: string
  isRolledBack: boolean
  elapsedMs?: number
}

const FAILURE_PREFIX = /^Error: code run failed \(([\w-]+)\): /
const NO_OUTPUT = /^\(run_code completed with no output\)$/
const VERDICT_LINE = /^\{"edited":true\}\n?/

export function readCall(block: ToolCall): CellCall {
  const settled = 'kind' in block ? block : undefined
  const request = 'kind' in block ? (block.call?.argsRaw ?? '') : block.argsRaw
  const { code, description } = parseObject(request)
  const edit = isObject(settled?.meta) ? (settled.meta as Partial<EditMeta>) : undefined
  const source = edit?.edited ? edit.after : typeof code === 'string' ? code : undefined
  const before = edit?.edited ? edit.before : undefined

  const text = settled?.content.flatMap((part) => part.text ?? []).join('\n') ?? ''
  const result = (edit?.edited ? text.replace(VERDICT_LINE, '') : text).replace(NO_OUTPUT, '')
  const hasFailed = settled?.isError || (edit?.edited && !edit.ok)
  const refusal = edit?.edited === false ? String(parseObject(text).reason ?? text) : undefined
  const output = refusal ?? (hasFailed ? result.replace(FAILURE_PREFIX, '') : result)

  let status: CellCall['status'] = settled ? 'done' : 'running'
  if (hasFailed)
    status = /^(abort|timeout)$/.test(FAILURE_PREFIX.exec(result)?.[1] ?? '') ? 'stopped' : 'failed'
  if (refusal !== undefined) status = 'rejected'

  const oldLines = new Set(before?.split('\n'))
  const changedLine = source?.split('\n').find((line) => line.trim() && !oldLines.has(line))
  return {
    status,
    summary:
      (typeof description === 'string' && description.trim()) || firstLine(changedLine ?? source ?? ''),
    source,
    before,
    request,
    output,
    error: hasFailed || refusal ? firstLine(output).replace(/^error\[[\w-]+\]: /, '') : undefined,
    isRolledBack: Boolean(hasFailed) && /^state: rolled-back$/m.test(output),
    elapsedMs: settled?.callTime ? settled.time - settled.callTime : undefined,
  }
}

function firstLine(text: string): string {
  return text.trim().split('\n', 1)[0]?.slice(0, 300) ?? ''
}

function parseObject(json: string): Record<string, unknown> {
  try {
    const parsed: unknown = JSON.parse(json)
    return isObject(parsed) ? parsed : {}
  } catch {
    return {}
  }
}
