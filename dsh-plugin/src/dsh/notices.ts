// Text that changes goes to the model as a message, which leaves the system prompt as it is.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { UserMessage } from '@deepseek-ai/dsh-session'

/** DSH 0.1.7 refuses the kind `plugin`, and earlier versions take any kind. */
const SOURCE = { kind: 'plugin:cellar', form: 'notice', summary: 'About the REPL' }

/** Asks for notices before each of an agent's model requests. */
export function sendNotices(
  ctx: Context,
  notices: (agent: Agent, signal: AbortSignal) => Promise<string[]>,
): void {
  ctx.on('agent/pre-step', async ({ agent, step, signal }, next) => {
    const decision = await next()
    // A turn that opens with no message ends without a request, and a notice must not prolong it.
    if (decision.kind === 'reject' || (step === 1 && decision.messages.length === 0)) return decision
    const texts = await notices(agent, signal)
    if (texts.length === 0) return decision
    const content = [{ type: 'text', text: texts.join('\n') }]
    const message = { id: randomUUID(), role: 'user', content, source: SOURCE } as unknown as UserMessage
    return { ...decision, messages: [...decision.messages, message] }
  })
}
