// A session's status, whose revisions tell the views when to ask again.
import { type SessionProps, useIsWorking } from '../dsh.ts'
import { type SessionStatus, useAnswer } from '../route.ts'
import { compareSettings } from '../settings/state.ts'

const POLL_MS = { working: 500, idle: 2000 }

/** Keeps the status fresh while the page is visible. */
export function useWatchedStatus(props: SessionProps): SessionStatus | undefined {
  const { sessionId } = props
  const pace = useIsWorking(props) ? 'working' : 'idle'
  return useAnswer(
    'session.status',
    { sessionId },
    {
      revision: pace,
      refreshInterval: POLL_MS[pace],
      onSuccess: ({ settings }) => compareSettings(settings),
    },
  ).data
}

/**
 * The session's revision, but none while a cell runs. Looking at values then would slow the cell, or hold
 * one of the browser's few connections until it ends.
 */
export function useRevisionAtRest(sessionId: string): string | undefined {
  const status = useStatus(sessionId)
  return status?.running ? undefined : status?.revision
}

/** The status as a watcher last saw it. */
export function useStatus(sessionId: string | undefined): SessionStatus | undefined {
  const params = sessionId === undefined ? undefined : { sessionId }
  return useAnswer('session.status', params, { revalidateIfStale: false, revalidateOnFocus: false }).data
}
