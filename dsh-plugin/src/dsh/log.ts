// Reads a session's log: where its cells are, and which part came from a parent.
import type {} from '@deepseek-ai/dsh-compaction'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-subagent'
import { EDIT_TOOL } from '../edits.ts'
import type { Landmark } from '../fork.ts'
import { RUN_CODE } from '../repair.ts'
import { ABOUT_REWIND, isNoticeAbout } from './notices.ts'

/** From DSH 0.1.5 these replace `events` and `header.seedLength`. */
interface NewerSession {
  snapshotEvents?(): readonly SessionEvent[]
  inheritedEventCount?: number
}

export function logOf(session: Session & NewerSession): readonly SessionEvent[] {
  return session.snapshotEvents?.() ?? session.events
}

export function splitLog(session: Session & NewerSession) {
  const events = logOf(session)
  const seedLength = session.inheritedEventCount ?? session.header.seedLength ?? 0
  return { inherited: events.slice(0, seedLength), own: events.slice(seedLength) }
}

export function isCell(event: SessionEvent): event is SessionEvent<'tool/call'> {
  return event.type === 'tool/call' && [RUN_CODE, EDIT_TOOL.name].includes(event.data.name)
}

/**
 * A call's id is the provider's, and may repeat or be very long. Its place in the log changes when DSH
 * migrates that. Its turn and step do neither.
 */
function labelOf({ turn, step }: { turn: number; step: number }, callId: string): string {
  return `${turn}.${step}:${callId.slice(0, 64)}`
}

/** How Cellar knows the call that is running. Its number is its place in the log, so none comes twice. */
export function identityOf(session: Session, callId: string): { label?: string; callSeq?: number } {
  const call = logOf(session).findLast(
    (event): event is SessionEvent<'tool/call'> => isCell(event) && event.data.callId === callId,
  )
  return call ? { label: labelOf(call.data, callId), callSeq: call.seq } : {}
}

/** Oldest first. */
export function landmarksIn(events: readonly SessionEvent[]): Landmark[] {
  const successes = new Set(
    events.flatMap(({ type, data }) => {
      if (type !== 'tool/result') return []
      const [{ isError, toolCallId }] = data.message.content
      return isError ? [] : [labelOf(data, toolCallId)]
    }),
  )
  return events.flatMap((event): Landmark[] => {
    if (event.type === 'user/message' && isNoticeAbout(event.data, ABOUT_REWIND)) {
      return [{ label: event.data.id, hasRun: true }]
    }
    if (!isCell(event)) return []
    const { name, callId } = event.data
    const label = labelOf(event.data, callId)
    // An edit that is rejected is a success too.
    return [{ label, callId, hasRun: name === RUN_CODE && successes.has(label) }]
  })
}
