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
  const advice =
    error instanceof ServerLost
      ? 'The cell gave no result, though any files it wrote and tools it called stay done. ' +
        'The next call starts Cellar again, with the stored variables of earlier cells.'
      : 'The cell did not run.'
  return { logs: [], error: { kind: 'worker-exit', message: `${messageOf(error)}\n${advice}` } }
}
