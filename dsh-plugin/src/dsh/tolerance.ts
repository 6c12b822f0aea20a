// Applies call repairs. A repaired call goes through DSH's whole pipeline, approvals included.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolSchema } from '@deepseek-ai/dsh-llm'
import { type ToolRunContext, validateJsonSchemaValue } from '@deepseek-ai/dsh-tools'
import { EDIT_TOOL } from '../edits.ts'
import type { Records } from '../records.ts'
import { RUN_CODE, type Toolset, withDescription } from '../repair.ts'
import type { Settings } from '../settings.ts'
import type { EditToolLender } from './edit-tool.ts'
import { canNestCalls, runNested } from './nested-call.ts'
import { offersRunCode } from './offers.ts'
import { repairStream } from './stream.ts'

export function tolerateMistakes(
  ctx: Context,
  settings: () => Settings,
  records: Records,
  lendEditTool: EditToolLender,
): void {
  const describes = (): Toolset['describes'] => {
    if (!settings().enabled || !settings().autoDescribeRunCode) return 'never'
    return canNestCalls(ctx) ? 'on-dispatch' : 'in-reply'
  }

  // DSH validates against its own schema, so a completed copy of the call is dispatched in its place.
  // The log keeps what the model sent.
  ctx.on('tools/execute', (exec, next) => {
    const completed = exec.name === RUN_CODE && withDescription(exec.arguments)
    return completed && describes() === 'on-dispatch'
      ? runNested(ctx, exec as ToolRunContext, completed)
      : next()
  })

  // In code mode DSH refuses other top-level names before any tool hook runs, so the reply is changed.
  ctx.on('llm/stream', ({ sessionId, purpose, tools = [] }, next) => {
    const agent = sessionId && ctx.get('agents')?.get(sessionId)
    // A request with a purpose, such as a summary, runs no tools.
    if (!agent || purpose || !settings().enabled || !offersRunCode(tools)) return next()
    const isOffered = (name: string) => tools.some((tool) => tool.name === name)
    const toolset: Toolset = {
      isCallable: (name) => (name === EDIT_TOOL.name ? lendEditTool(agent, isOffered) : isOffered(name)),
      accepts: (name, args) => accepts(ctx, agent, name, args, tools),
      wrapsInCell: settings().canonicalizeToolCalls,
      describes: describes(),
    }
    return repairStream(next(), toolset, (callId, mark) => records.mark(agent.id, callId, mark))
  })
}

function accepts(
  ctx: Context,
  agent: Agent,
  name: string,
  args: object,
  offered: readonly ToolSchema[],
): boolean {
  // From DSH 0.2, `run_code` is offered without being registered.
  const tool = ctx.tools.get(name, agent) ?? offered.find((tool) => tool.name === name)
  try {
    return tool !== undefined && validateJsonSchemaValue(tool.parameters, args).length === 0
  } catch {
    // An MCP tool's schema can be outside the subset that DSH's validator knows.
    return false
  }
}
