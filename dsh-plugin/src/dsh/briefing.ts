// Tells the model of its global bindings, in a message, so that the system prompt stays as it is.
//
// What the model knows is read from its history. So a briefing is not repeated after a restart or a
// fork, and is repeated once a compaction has taken it away.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Message } from '@deepseek-ai/dsh-llm'
import type { Session, SurfaceOp, UserMessage } from '@deepseek-ai/dsh-session'
import { messageOf } from '../errors.ts'
import type { Library } from '../globals/library.ts'
import { BRIEFING } from '../globals/wording.ts'
import { unlessAborted } from '../waiting.ts'
import { logOf } from './log.ts'
import { isNoticeAbout, notice, sendNotices } from './notices.ts'

const TOPIC = 'Global bindings'
/** A server that hangs must not keep the model from answering. */
const WAIT_MS = 10_000

export function briefModel(
  ctx: Context,
  library: Library,
  hasRunCode: (agent: Agent) => boolean,
  warn: (message: string) => void,
): void {
  sendNotices(ctx, async (agent, signal) => {
    if (!hasRunCode(agent)) return undefined
    const patience = AbortSignal.any([signal, AbortSignal.timeout(WAIT_MS)])
    const briefing = await unlessAborted(library.briefingOf(agent.id), patience)
    if (!briefing) return undefined
    const { session } = agent
    const { text, withdrawn } = briefing
    if (withdrawn) {
      try {
        takeBack(session, text)
      } catch (error) {
        warn(`the withdrawn definitions stay in the history of ${agent.id}: ${messageOf(error)}`)
      }
    }
    const last = briefingsIn(session).at(-1)
    if (last ? says(last, text) : !text) return undefined
    if (!text) return notice(BRIEFING.none, TOPIC)
    return notice(last ? `${BRIEFING.changed}\n${text}` : text, TOPIC)
  })
}

function briefingsIn(session: Session): Message[] {
  return session.deriveMessages().filter((message) => isNoticeAbout(message, TOPIC))
}

function says({ content: [block] }: Message, text: string): boolean {
  const forms = text ? [text, `${BRIEFING.changed}\n${text}`] : [BRIEFING.none]
  return block?.type === 'text' && forms.includes(block.text)
}

/** Replaces each outdated briefing in the model's history, as a compaction would. DSH's log keeps it. */
function takeBack(session: Session, current: string): void {
  const outdated = briefingsIn(session).filter((message) => !says(message, current) && !says(message, ''))
  for (const { id } of outdated) {
    const seq = logOf(session).find((event) => event.type === 'user/message' && event.data.id === id)?.seq
    if (seq !== undefined) replace(session, seq, notice(BRIEFING.withdrawn, 'Withdrawn'))
  }
}

/** DSH 0.1.5 renamed the range's keys. Each version refuses the other's before it writes anything. */
function replace(session: Session, seq: number, message: UserMessage): void {
  const append = (range: object) =>
    session.append('user/message', message, {
      surfaceOp: { op: 'replace', ...range } as SurfaceOp,
      sourceEventSeqs: [seq],
    })
  try {
    append({ start: seq, end: seq })
  } catch {
    append({ startSeq: seq, endSeq: seq })
  }
}
