// DSH's agents and session logs, as the owners of REPLs.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-subagent'
import { RUN_CODE } from '../repair.ts'
import type { ReplOwner } from '../repls.ts'

/** From DSH 0.1.5 these replace `events` and `header.seedLength`. */
interface NewerSession {
  snapshotEvents?(): readonly SessionEvent[]
  inheritedEventCount?: number
}

export interface AgentListener {
  agentCreated(owner: ReplOwner): void
  agentDisposed(id: string): void
}

export function followAgents(ctx: Context, listener: AgentListener): void {
  ctx.on('agent/created', ({ agent }) => void listener.agentCreated(ownerOf(agent)))
  ctx.on('agent/disposed', ({ agent }) => void listener.agentDisposed(agent.id))
}

export function ownerOf({ id, session }: Agent): ReplOwner {
  return {
    id,
    inheritance() {
      const parent = session.header.parentSession
      if (parent === undefined) return undefined
      const labels = splitLog(session).inherited.flatMap((event) =>
        event.type === 'tool/call' && event.data.name === RUN_CODE ? [event.data.callId] : [],
      )
      return labels.length > 0 ? { parent, labels } : undefined
    },
    isResumable() {
      if (session.header.origin !== 'subagent') return true
      const descriptor = splitLog(session).own.find((event) => event.type === 'subagent/descriptor')
      return descriptor?.data.mode !== 'one-shot'
    },
  }
}

function splitLog(session: Session & NewerSession) {
  const events = session.snapshotEvents?.() ?? session.events
  const seedLength = session.inheritedEventCount ?? session.header.seedLength ?? 0
  return { inherited: events.slice(0, seedLength), own: events.slice(seedLength) }
}
