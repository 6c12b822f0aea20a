// Runs a cell on behalf of another top-level call, through DSH's whole pipeline, approvals included.
import type { Context } from '@deepseek-ai/cordis'
import type { ToolExecutionResult, ToolRunContext } from '@deepseek-ai/dsh-tools'
import { RUN_CODE } from '../repair.ts'

/** From DSH 0.2, executor plugins run whole batches, and a plugin can no longer nest one call. */
export function canNestCalls(ctx: Context): boolean {
  return !('setExecutor' in ctx.tools)
}

export async function runNested(
  ctx: Context,
  outer: ToolRunContext,
  args: object,
): Promise<ToolExecutionResult> {
  const { agent, callId, rootCallId, token: parent, signal } = outer
  const call = { name: RUN_CODE, arguments: args, agent, callId, rootCallId, parent, signal }
  const result = await ctx.tools.execute(call)
  // DSH rebuilds the result for the outer call, and takes this flag from the call alone.
  if (result.concludesTurn) outer.concludeTurn()
  return result
}
