// What a `run_code` call reports, whether or not its cell ran.
import type { CellResult, FailureKind, Json } from './cellar/protocol.ts'
import { ServerLost } from './cellar/server.ts'
import { messageOf } from './errors.ts'

export interface Outcome {
  logs: string[]
  value?: Json
  error?: { kind: FailureKind; message: string }
}

export function outcomeOf({ value, text, logs, error }: CellResult): Outcome {
  if (error) return { logs, error: { kind: error.kind, message: error.message } }
  const shown = text ?? value
  return shown === undefined ? { logs } : { logs, value: shown }
}

export function failureOf(error: unknown): Outcome {
  const failure = (kind: FailureKind, advice: string) => ({
    logs: [],
    error: { kind, message: `${messageOf(error)}\n${advice}` },
  })
  if (!(error instanceof ServerLost)) return failure('exception', 'The cell did not run.')
  return failure(
    'worker-exit',
    'The cell gave no result, though any files it wrote and tools it called stay done. ' +
      'The next call starts Cellar again, with the stored variables of earlier cells.',
  )
}

/** A cell's result as lines of its output, for where DSH has no place for the value itself. */
export function shownAsLogs(value: Json | undefined): string[] {
  if (value === undefined) return []
  return [typeof value === 'string' ? value : JSON.stringify(value, null, 2)]
}
