// Makes `edit_run_code` callable at top level.
//
// In code mode DSH refuses every name but `run_code`. So an agent is lent the mode `both` from the
// moment its model calls the tool until that step ends. No prompt is assembled in that time.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import { EDIT_TOOL } from '../edits.ts'
import type { Repls } from '../repls.ts'
import { ownerOf } from './agents.ts'
import { canNestCalls, runNested } from './nested-call.ts'

/** Says whether the tool can be called now. `isOffered` tells what the model's request listed. */
export type EditToolLender = (agent: Agent, isOffered: (name: string) => boolean) => boolean

export function editToolLender(ctx: Context, repls: Repls): EditToolLender {
  const definition = definitionOf(ctx, repls)
  const loans = new Map<string, (() => void)[]>()
  const endLoan = (id: string) => {
    for (const undo of loans.get(id) ?? []) undo()
    loans.delete(id)
  }
  ctx.on('session/event', (session, { type }) => {
    if (type === 'step/end' || type === 'turn/end') endLoan(session.id)
  })
  ctx.effect(() => () => [...loans.keys()].forEach(endLoan))

  return (agent, isOffered) => {
    if (loans.has(agent.id)) return true
    if (!canNestCalls(ctx)) return false
    const undos: (() => void)[] = []
    loans.set(agent.id, undos)
    try {
      const { tools } = agent.ctx
      undos.push(tools.presentAs('both'))
      undos.push(tools.register(definition))
      undos.push(
        tools.guard(({ name, parent }) =>
          parent !== undefined || isOffered(name)
            ? undefined
            : `call \`${name}\` from inside a \`run_code\` cell`,
        ),
      )
      return true
    } catch {
      // The agent has chosen a mode for itself. Its edit goes through a cell instead.
      endLoan(agent.id)
      return false
    }
  }
}

function definitionOf(ctx: Context, repls: Repls): ToolDefinition {
  return {
    ...EDIT_TOOL,
    output: {
      schema: { type: 'object' },
      render(_args, value) {
        const { output, ...verdict } = value as { output?: string }
        return [{ type: 'text', text: [JSON.stringify(verdict), output].filter(Boolean).join('\n') }]
      },
    },
    async execute(args, exec) {
      if (!exec.agent) throw new Error(`${EDIT_TOOL.name} needs an agent`)
      const revision = await repls.of(ownerOf(exec.agent)).edit(args)
      if (!revision.edited) return revision
      const result = await runNested(ctx, exec, { code: revision.code, description: 'Run the edited cell' })
      for (const context of result.additionalContexts ?? []) exec.deferContext(context)
      const texts = result.content.flatMap((block) => (block.type === 'text' ? [block.text] : []))
      return { edited: true, output: texts.join('\n') }
    },
  }
}
