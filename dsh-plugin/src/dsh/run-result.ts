// A cell's outcome in the shape that DSH expects of a runtime.
//
// The newest DSH reads `output` where the others read `logs`, and nothing says which beforehand.
// Each ignores the other's field, so a result has both.
import type { CodeRunResult } from '@deepseek-ai/dsh-code-runtime'
import { isObject } from '../json.ts'
import { type Outcome, shownAsLogs } from '../outcome.ts'

export type Output = { type: 'text'; text: string } | { type: 'image'; attachment: unknown }

export type RunResult = CodeRunResult & { output?: Output[] }

/** `discardsValue`: DSH will show only the output, so the result has to be part of it. */
export function resultOf(outcome: Outcome, discardsValue: boolean, images: Output[]): RunResult {
  const logs = discardsValue ? [...outcome.logs, ...shownAsLogs(outcome.value)] : outcome.logs
  const output = [...logs.map((text): Output => ({ type: 'text', text })), ...images]
  return { ...outcome, logs, output }
}

export function withNote(result: RunResult, text: string): RunResult {
  return {
    ...result,
    logs: [text, ...(result.logs ?? [])],
    output: [{ type: 'text', text }, ...(result.output ?? [])],
  }
}

/** The newest DSH hands a tool's image to the runtime, as the one kind of value that is a class instance. */
export function imageIn(value: unknown): Output | undefined {
  const isImage = isObject(value) && 'attachment' in value && value.constructor?.name === 'PtcImage'
  return isImage ? { type: 'image', attachment: value.attachment } : undefined
}
