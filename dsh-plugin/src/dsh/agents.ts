// DSH's agents and session logs, as the owners of REPLs.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-compaction'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-session-persistence'
import type {} from '@deepseek-ai/dsh-subagent'
import { EDIT_TOOL } from '../edits.ts'
import { RUN_CODE } from '../repair.ts'
import type { ReplOwner } from '../repl.ts'
import type { Repls } from '../repls.ts'
import type { Settings } from '../settings.ts'
import { sendNotices } from './notices.ts'

/** From DSH 0.1.5 these replace `events` and `header.seedLength`. */
interface NewerSession {
  snapshotEvents?(): readonly SessionEvent[]
  inheritedEventCount?: number
}

export function followAgents(ctx: Context, repls: Repls, settings: () => Settings): void {
  ctx.on('agent/created', ({ agent }) => void repls.of(ownerOf(agent)))
  ctx.on('agent/disposed', ({ agent }) => void repls.release(agent.id))
  ctx.on('session/event', (session, { type }) => {
    if (type === 'turn/start') repls.find(session.id)?.turnStarted()
    else if (type === 'compaction/summary') repls.find(session.id)?.historyCompacted()
  })
  sendNotices(ctx, async (agent, signal) =>
    settings().enabled ? repls.of(ownerOf(agent)).notices(signal) : [],
  )
}

/** Calls `use` once DSH can list the ids of its stored sessions. */
export function withSessionList(ctx: Context, use: (list: () => Promise<string[]>) => void): void {
  ctx.inject(['sessionPersistence'], ({ sessionPersistence }) => {
    // Later versions wrap each header. An entry of any other shape must not pass for a missing session.
    const idOf = (entry: { id?: string; header?: { id: string } }) => {
      const id = entry.header?.id ?? entry.id
      if (id === undefined) throw new Error('DSH lists its sessions in an unknown form')
      return id
    }
    use(async () => (await sessionPersistence.list()).map(idOf))
  })
}

export function ownerOf({ id, session }: Agent): ReplOwner {
  return {
    id,
    inheritance() {
      const parent = session.header.parentSession
      if (parent === undefined) return undefined
      const labels = cellLabels(splitLog(session).inherited)
      return labels.length > 0 ? { parent, labels } : undefined
    },
    newFrom() {
      const parent = session.header.parentSession
      const isNew = parent !== undefined && !splitLog(session).own.some(({ type }) => type === 'step/start')
      return isNew ? parent : undefined
    },
    hasCells: () => cellLabels(logOf(session)).length > 0,
    isResumable() {
      if (session.header.origin !== 'subagent') return true
      const descriptor = splitLog(session).own.find((event) => event.type === 'subagent/descriptor')
      return descriptor?.data.mode !== 'one-shot'
    },
  }
}

export function logOf(session: Session & NewerSession): readonly SessionEvent[] {
  return session.snapshotEvents?.() ?? session.events
}

function cellLabels(events: readonly SessionEvent[]): string[] {
  return events.flatMap((event) =>
    event.type === 'tool/call' && [RUN_CODE, EDIT_TOOL.name].includes(event.data.name)
      ? [event.data.callId]
      : [],
  )
}

function splitLog(session: Session & NewerSession) {
  const events = logOf(session)
  const seedLength = session.inheritedEventCount ?? session.header.seedLength ?? 0
  return { inherited: events.slice(0, seedLength), own: events.slice(seedLength) }
}
