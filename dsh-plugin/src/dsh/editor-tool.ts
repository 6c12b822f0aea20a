// Gives the file editor to each agent that has DSH's own tool for writing files.
//
// It is registered for the agent, at its first prompt. By then every other plugin has taken its names,
// and a preset or a subagent that was denied `write` does not gain a way around that.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { SandboxMode } from '@deepseek-ai/dsh-sandbox'
import { type ToolDefinition, type ToolRunContext, validateJsonSchemaValue } from '@deepseek-ai/dsh-tools'
import type {} from '@deepseek-ai/dsh-user-approval'
import type { CellarClient } from '../cellar/client.ts'
import type { EditorResult, EditorStep } from '../cellar/protocol.ts'
import { EDITOR_TOOL, EDITOR_TOOL_NAMES, editorText, stepFields } from '../editor.ts'
import { messageOf, onceEach } from '../errors.ts'
import { offersEditor, type Settings } from '../settings.ts'
import { offersRunCode, offerToAgents } from './offers.ts'
import { placeOf } from './place.ts'

const STOCK_WRITE_TOOL = 'write'

/** The fields with which DSH's own tools ask the user for wider access. */
const ESCALATION_FIELDS = {
  sandbox_permissions: { type: 'string', enum: ['workspace-write', 'danger-full-access'] },
  justification: { type: 'string' },
}
/** How Cellar words a refusal that a wider mode would lift. */
const DENIAL = /permission denied \((the access mode is|only full access may) /
const ESCALATION_HINT =
  'To ask the user for wider access, repeat this call once with `sandbox_permissions` ' +
  '("workspace-write" or "danger-full-access", the narrowest that will do) and a `justification`.'

const { description, properties, required } = EDITOR_TOOL
const PARAMETERS = {
  type: 'object',
  properties: { ...properties, ...ESCALATION_FIELDS },
  required,
  additionalProperties: false,
} as const
/** Code can pass fields that are not declared, so there the hint on a denial is enough. */
const PARAMETERS_IN_CODE = { type: 'object', properties, required }

type Arguments = { step?: EditorStep; sandbox_permissions?: SandboxMode; justification?: string }

export function offerEditorTool(
  ctx: Context,
  client: CellarClient,
  settings: () => Settings,
  warn: (message: string) => void,
): void {
  const warnOnce = onceEach(warn)
  const register = (agent: Agent, isInCode: boolean) => {
    const [preferred] = EDITOR_TOOL_NAMES
    const name = EDITOR_TOOL_NAMES.find((name) => !ctx.tools.get(name, agent))
    if (!name) throw new Error(`other plugins have the names ${EDITOR_TOOL_NAMES.join(' and ')}`)
    if (name !== preferred) warnOnce(`another plugin has the tool ${preferred}, so the editor is ${name}`)
    return agent.ctx.tools.register({
      name,
      description,
      parameters: isInCode ? PARAMETERS_IN_CODE : PARAMETERS,
      output: {
        schema: { type: 'object' },
        render: (_args, value) => [{ type: 'text', text: editorText(value as unknown as EditorResult) }],
      },
      execute: (args, exec) => runStep(ctx, client, agent, args, exec),
    } satisfies ToolDefinition)
  }

  offerToAgents(ctx, {
    isWanted: (agent) => offersEditor(settings()) && ctx.tools.get(STOCK_WRITE_TOOL, agent) !== undefined,
    mount: (agent, offered) => register(agent, offersRunCode(offered) && offered.length === 1),
    onFailure: (error) => warnOnce(`the editor tool cannot be offered: ${messageOf(error)}`),
  })
}

async function runStep(
  ctx: Context,
  client: CellarClient,
  agent: Agent,
  input: unknown,
  exec: ToolRunContext,
): Promise<EditorResult> {
  const problems = validateJsonSchemaValue(PARAMETERS as never, input, '')
  if (problems.length > 0) throw new Error(`invalid arguments: ${problems.join('; ')}`)
  const args = input as Arguments
  const { cwd, access: standing } = placeOf(ctx, agent.session)
  const access = await approvedMode(ctx, standing, args, exec)
  exec.signal.throwIfAborted()
  try {
    return await client.request('code', {
      ...stepFields(args),
      step: args.step,
      cwd,
      access,
      reader: agent.id,
    })
  } catch (error) {
    const message = messageOf(error)
    throw DENIAL.test(message) ? new Error(`${message}\n${ESCALATION_HINT}`) : error
  }
}

/** A wider mode holds for this call only, and throws unless the user approves it. */
async function approvedMode(
  ctx: Context,
  standing: SandboxMode | undefined,
  { sandbox_permissions: requestedMode, justification }: Arguments,
  { agent, callId, name: toolName, signal }: ToolRunContext,
): Promise<SandboxMode | undefined> {
  if (requestedMode === undefined || requestedMode === standing) return standing
  const { approveEscalation, validateEscalationArgs } = await import('@deepseek-ai/dsh-sandbox')
  validateEscalationArgs(requestedMode, justification)
  // With no policy, Cellar's own default applies.
  const effectiveMode = standing ?? 'workspace-write'
  return approveEscalation(
    { requestedMode, justification: justification ?? '', effectiveMode, subject: 'edit' },
    { approver: ctx.get('approval'), agent, callId, toolName, signal },
  )
}
