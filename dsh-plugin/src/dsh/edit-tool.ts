// Makes `edit_run_code` callable at top level.
//
// In code mode DSH refuses every name but `run_code`. So an agent is lent the mode `both` from the
// moment its model calls the tool until that step ends. No prompt is assembled in that time.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import type { EditMeta } from '../api.ts'
import { EDIT_TOOL } from '../edits.ts'
import type { Records } from '../records.ts'
import type { Repls } from '../repls.ts'
import { ownerOf } from './agents.ts'
import { canNestCalls, runNested } from './nested-call.ts'

/** Says whether the tool can be called now. `isOffered` tells what the model's request listed. */
export type EditToolLender = (agent: Agent, isOffered: (name: string) => boolean) => boolean

export function editToolLender(ctx: Context, repls: Repls, records: Records): EditToolLender {
  const definition = definitionOf(ctx, repls, records)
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

/** The model is shown only `edited`, `reason` and `output`. */
type EditValue = { edited: boolean; reason?: string; output?: string; meta: EditMeta }

function definitionOf(ctx: Context, repls: Repls, records: Records): ToolDefinition {
  return {
    ...EDIT_TOOL,
    output: {
      schema: { type: 'object' },
      render(_args, value) {
        const { edited, reason, output } = value as EditValue
        return [
          { type: 'text', text: [JSON.stringify({ edited, reason }), output].filter(Boolean).join('\n') },
        ]
      },
      presentationMeta: (_args, value) => (value as EditValue).meta,
    },
    async execute(args, exec): Promise<EditValue> {
      if (!exec.agent) throw new Error(`${EDIT_TOOL.name} needs an agent`)
      const repl = repls.of(ownerOf(exec.agent))
      const before = repl.lastCode ?? ''
      const revision = await repl.edit(args)
      if (!revision.edited) return { ...revision, meta: { edited: false } }
      records.mark(exec.agent.id, exec.callId, 'edited')
      const result = await runNested(ctx, exec, { code: revision.code, description: 'Run the edited cell' })
      for (const context of result.additionalContexts ?? []) exec.deferContext(context)
      const texts = result.content.flatMap((block) => (block.type === 'text' ? [block.text] : []))
      const output = texts.join('\n')
      // After a cancel DSH drops any success, and with it what the cell did and whether it was rolled back.
      if (result.isError && exec.signal.aborted) throw new Error(result.error.message)
      return {
        edited: true,
        output,
        meta: { edited: true, before, after: revision.code, ok: !result.isError },
      }
    },
  }
}
