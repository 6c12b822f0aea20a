// DSH's agents, as the owners of REPLs.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import type { SessionHeader } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-session-persistence'
import type { ReplOwner } from '../repl.ts'
import type { Repls } from '../repls.ts'
import type { Settings } from '../settings.ts'
import type { ListSessions } from '../sweep.ts'
import { isCell, landmarksIn, logOf, splitLog } from './log.ts'
import { ABOUT_REPL, ABOUT_REWIND, notice, sendNotices } from './notices.ts'

export function followAgents(ctx: Context, repls: Repls, settings: () => Settings): void {
  ctx.on('agent/created', ({ agent }) => void repls.of(ownerOf(agent)))
  ctx.on('agent/disposed', ({ agent }) => void repls.release(agent.id))
  ctx.on('session/event', ({ id }, event) => {
    if (event.type === 'turn/start') repls.find(id)?.turnStarted()
    else if (event.type === 'compaction/summary') repls.find(id)?.historyCompacted()
    else if (event.type === 'subagent/descriptor') repls.find(id)?.lifetimeDeclared()
    else if (event.type === 'sandbox/mode') repls.find(id)?.restrict(event.data.mode)
  })
  sendNotices(ctx, async (agent, signal) => {
    if (!settings().enabled) return undefined
    const { texts, rewoundTo } = await repls.of(ownerOf(agent)).notices(signal)
    if (texts.length === 0) return undefined
    return notice(texts.join('\n'), rewoundTo ? ABOUT_REWIND : ABOUT_REPL, rewoundTo)
  })
}

/** Calls `use` once DSH can list its stored sessions. */
export function withSessionList(ctx: Context, use: (list: ListSessions) => void): void {
  // Later versions wrap each header. An entry of any other shape must not pass for a missing session.
  const read = (entry: Partial<SessionHeader> & { header?: SessionHeader }) => {
    const { id, origin } = entry.header ?? entry
    if (id === undefined) throw new Error('DSH lists its sessions in an unknown form')
    return { id, isSubagent: origin === 'subagent' }
  }
  ctx.inject(['sessionPersistence'], ({ sessionPersistence }) => {
    use(async () => (await sessionPersistence.list()).map(read))
  })
}

export function ownerOf({ id, session }: Agent): ReplOwner {
  return {
    id,
    origin() {
      const parent = session.header.parentSession
      if (parent === undefined) return undefined
      const { inherited, own } = splitLog(session)
      if (own.some(isCell)) return undefined
      return {
        parent,
        landmarks: landmarksIn(inherited),
        isNew: !own.some(({ type }) => type === 'step/start'),
      }
    },
    hasCells: () => logOf(session).some(isCell),
    isResumable() {
      if (session.header.origin !== 'subagent') return true
      const descriptor = splitLog(session).own.find((event) => event.type === 'subagent/descriptor')
      return descriptor?.data.mode !== 'one-shot'
    },
  }
}
