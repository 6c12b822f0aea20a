// Which tools an agent's model is offered. That is known only once its prompt is assembled.
import type { Context, Events } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolSchema } from '@deepseek-ai/dsh-llm'
import type {} from '@deepseek-ai/dsh-system-prompt'
import { RUN_CODE } from '../repair.ts'
import { canNestCalls } from './nested-call.ts'

export function offersRunCode(tools: readonly ToolSchema[]): boolean {
  return tools.some(({ name }) => name === RUN_CODE)
}

/** Gives a function that says whether an agent's model is offered `run_code`. */
export function followRunCode(ctx: Context): (agent: Agent) => boolean {
  const wasOffered = new WeakMap<Agent, boolean>()
  ctx.on('system-prompt/assemble', ({ tools }, { agent }, next) => {
    if (agent) wasOffered.set(agent, offersRunCode(tools))
    return next()
  })
  // From DSH 0.2 the tool is not registered, so nothing tells before the first prompt.
  return (agent) =>
    wasOffered.get(agent) ?? (!canNestCalls(ctx) || ctx.tools.get(RUN_CODE, agent) !== undefined)
}

export type Unmount = () => unknown

interface Offer {
  isWanted(agent: Agent, offered: ToolSchema[]): boolean
  mount(agent: Agent, offered: ToolSchema[]): Promise<Unmount | undefined> | Unmount
  onFailure(error: unknown): void
}

/** Before each of an agent's prompts, mounts tools for it or takes them away. */
export function offerToAgents(ctx: Context, { isWanted, mount, onFailure }: Offer): void {
  const mounts = new Map<Agent, Unmount | undefined>()
  ctx.on('agent/disposed', ({ agent }) => void mounts.delete(agent))
  ctx.effect(() => () => Promise.all([...mounts.values()].map((unmount) => unmount?.())))

  const follow: Events['system-prompt/assemble'] = async ({ tools }, context, next) => {
    const { agent } = context
    if (!agent || isWanted(agent, tools) === mounts.has(agent)) return next()
    if (mounts.has(agent)) {
      await mounts.get(agent)?.()
      mounts.delete(agent)
    } else {
      // A failure is remembered too, or the new assembly would try again without end.
      mounts.set(agent, undefined)
      try {
        mounts.set(agent, await mount(agent, tools))
      } catch (error) {
        onFailure(error)
      }
    }
    // This assembly was made from the tools as they were.
    return ctx.get('systemPrompt')?.assemble(context) ?? next()
  }
  // First in line, or the listeners before it would change a new assembly twice.
  ctx.on('system-prompt/assemble', follow, { prepend: true })
}
