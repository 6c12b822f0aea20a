// Registers a slash command, in the profiles that have them.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { CommandInvocation, CommandResult } from '@deepseek-ai/dsh-commands'
import { messageOf } from '../errors.ts'
import type { Command } from '../globals/command.ts'
import { notice } from './notices.ts'
import { localeOf } from './settings.ts'

export function offerCommand(
  ctx: Context,
  { name, description, hint, run }: Command,
  hasRunCode: (agent: Agent) => boolean,
  warn: (message: string) => void,
): void {
  const handler = async ({ agent, rawInput }: CommandInvocation): Promise<CommandResult> => {
    try {
      const text = await run({
        session: agent.id,
        input: rawInput,
        locale: localeOf(ctx),
        hasRunCode: hasRunCode(agent),
        startTurn: (prompt, summary) => agent.followup(notice(prompt, `/${name}: ${summary}`)),
      })
      return { kind: 'success', text }
    } catch (error) {
      return { kind: 'error', text: messageOf(error) }
    }
  }
  ctx.inject(['commands'], ({ commands }) => {
    try {
      commands.register({ name, description, input: { hint }, handler })
    } catch (error) {
      warn(`/${name} is not offered: ${messageOf(error)}`)
    }
  })
}
