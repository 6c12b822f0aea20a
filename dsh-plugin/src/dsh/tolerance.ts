// Applies call repairs. A repaired call goes through DSH's whole pipeline, approvals included.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-agent'
import type { GenerateOptions } from '@deepseek-ai/dsh-llm'
import { type ToolRunContext, validateJsonSchemaValue } from '@deepseek-ai/dsh-tools'
import { RUN_CODE, type Toolset, withDescription } from '../repair.ts'
import { repairStream } from './stream.ts'

export function tolerateMistakes(ctx: Context): void {
  // DSH validates against its own schema, so a completed copy of the call is dispatched in its place.
  // The log keeps what the model sent.
  ctx.on('tools/execute', async (exec, next) => {
    const completed = exec.name === RUN_CODE && withDescription(exec.arguments)
    if (!completed) return next()
    const { name, agent, callId, rootCallId, token: parent, signal } = exec
    const copy = { name, arguments: completed, agent, callId, rootCallId, parent, signal }
    const result = await ctx.tools.execute(copy)
    // DSH rebuilds the result for the outer call, and takes this flag from the call alone.
    if (result.concludesTurn) (exec as ToolRunContext).concludeTurn()
    return result
  })

  // In code mode DSH refuses other top-level names before any tool hook runs, so the reply is changed.
  ctx.on('llm/stream', (request, next) => {
    const tools = toolsetOf(ctx, request)
    return tools ? repairStream(next(), tools) : next()
  })
}

/** Gives `undefined` for a request that is not an agent's, or offers no `run_code`. */
function toolsetOf(ctx: Context, { sessionId, tools = [] }: GenerateOptions): Toolset | undefined {
  const isOffered = (name: string) => tools.some((tool) => tool.name === name)
  const agent = sessionId && ctx.get('agents')?.get(sessionId)
  if (!agent || !isOffered(RUN_CODE)) return undefined
  return {
    isOffered,
    accepts(name, args) {
      const tool = ctx.tools.get(name, agent)
      try {
        return tool !== undefined && validateJsonSchemaValue(tool.parameters, args).length === 0
      } catch {
        // An MCP tool's schema can be outside the subset that DSH's validator knows.
        return false
      }
    },
  }
}
