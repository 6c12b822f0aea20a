// What a tool card shows, read from DSH's record of the call. The model may have sent anything.
import { isObject, parseObject } from '../../../dsh-plugin/src/json.ts'
import { type CallRecord, cellOutput } from '../dsh.ts'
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

const VERDICT_LINE = /^\{"edited":true\}\n?/

export function readCall({ request, result }: CallRecord): CellCall {
  const { code, description } = parseObject(request) ?? {}
  const edit = isObject(result?.meta) ? (result.meta as Partial<EditMeta>) : undefined
  const source = edit?.edited ? edit.after : typeof code === 'string' ? code : undefined
  const before = edit?.edited ? edit.before : undefined

  const text = result?.text ?? ''
  const hasFailed = Boolean(result?.isError || (edit?.edited && !edit.ok))
  const shown = cellOutput(edit?.edited ? text.replace(VERDICT_LINE, '') : text, hasFailed)
  const refusal = edit?.edited === false ? String(parseObject(text)?.reason ?? text) : undefined
  const output = refusal ?? shown.output

  let status: CellCall['status'] = result ? 'done' : 'running'
  if (hasFailed) status = shown.wasStopped ? 'stopped' : 'failed'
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
    isRolledBack: hasFailed && /^state: rolled-back$/m.test(output),
    elapsedMs: result?.elapsedMs,
  }
}

function firstLine(text: string): string {
  return text.trim().split('\n', 1)[0]?.slice(0, 300) ?? ''
}
