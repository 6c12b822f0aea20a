// Text that changes goes to the model as a message, which leaves the system prompt as it is.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Message } from '@deepseek-ai/dsh-llm'
import type { UserMessage } from '@deepseek-ai/dsh-session'
import { shortened } from '../prompt.ts'

/** DSH 0.1.7 refuses the kind `plugin`, and earlier versions take any kind. */
const KIND = 'plugin:cellar'
/** DSH's bound, less one for the ellipsis. */
const MAX_SUMMARY_CHARS = 119

export const ABOUT_REPL = 'About the REPL'
/** The id of such a notice is the label of the state that it tells of. */
export const ABOUT_REWIND = 'The REPL was wound back'

/** The transcript shows `summary` in place of the text. */
export function notice(text: string, summary: string, id: string = randomUUID()): UserMessage {
  const source = { kind: KIND, form: 'notice', summary: shortened(summary, MAX_SUMMARY_CHARS) }
  return { id, role: 'user', content: [{ type: 'text', text }], source } as unknown as UserMessage
}

export function isNoticeAbout({ source }: Message, summary: string): boolean {
  return (source.kind as string) === KIND && 'summary' in source && source.summary === summary
}

/** Asks for a notice before each of an agent's model requests. */
export function sendNotices(
  ctx: Context,
  noticeFor: (agent: Agent, signal: AbortSignal) => Promise<UserMessage | undefined>,
): void {
  ctx.on('agent/pre-step', async ({ agent, step, signal }, next) => {
    const decision = await next()
    // A turn that opens with no message ends without a request, and a notice must not prolong it.
    if (decision.kind === 'reject' || (step === 1 && decision.messages.length === 0)) return decision
    const message = await noticeFor(agent, signal)
    return message ? { ...decision, messages: [...decision.messages, message] } : decision
  })
}
