// Gives a forked DSH session the variables that its history describes.
import type { CellarClient } from './cellar/client.ts'
import { RequestRefused } from './cellar/server.ts'

/** A point in a session's history at which its variables may have changed. */
export interface Landmark {
  /** What Cellar calls the state after it. */
  label: string
  callId?: string
  /** False for a call that may have been refused or lost, and then left no state. */
  hasRun: boolean
}

/** Where a fork or a subagent came from. */
export interface Origin {
  parent: string
  /** Those in the history that it took, oldest first. */
  landmarks: Landmark[]
  /** Whether it has yet to make its first request. */
  isNew: boolean
}

/** Makes `session` unless it exists. Gives any notes for the model, and throws if no state is left. */
export async function fork(
  client: CellarClient,
  session: string,
  { parent, landmarks }: Origin,
): Promise<string[]> {
  const { sessions } = await client.request('sessions', {})
  if (sessions.some(({ name }) => name === session)) return []

  let refusal: RequestRefused | undefined
  let missed = 0
  for (const { label, hasRun } of landmarks.toReversed()) {
    try {
      await client.request('fork', { session: parent, to: session, label })
      return missed === 0 ? [] : [behindNote(missed)]
    } catch (error) {
      if (!(error instanceof RequestRefused)) throw error
      refusal ??= error
      if (hasRun) missed++
    }
  }
  throw refusal
}

function behindNote(cells: number): string {
  const last = cells === 1 ? 'the last cell' : `the last ${cells} cells`
  return `note: the variables are as they were before ${last} that this session was forked with, since no later state is stored`
}
