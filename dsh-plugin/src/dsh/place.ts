// DSH's sandbox policy, as Cellar's folder and access mode.
import type { Context } from '@deepseek-ai/cordis'
import type { SandboxExecutionPolicy } from '@deepseek-ai/dsh-sandbox'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import type { Session, SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-session-persistence'
import { BadInput, messageOf } from '../errors.ts'

/** Without a session, this gives DSH's defaults. `run` is what DSH has resolved for one run. */
export function placeOf(
  ctx: Context,
  session: Session | undefined,
  run: { cwd?: string; sandboxPolicy?: SandboxExecutionPolicy } = {},
) {
  const policy = run.sandboxPolicy ?? ctx.get('sandboxPolicy')?.resolve({ session })
  const root = policy?.workspaceRoot ?? session?.header.cwd
  // Cellar's `cwd` is also what `workspace-write` opens, so there it has to be the policy's root.
  const mayMove = policy !== undefined && policy.mode !== 'workspace-write'
  return { cwd: (mayMove && run.cwd) || root, access: policy?.mode }
}

/** For a request that names a session, which DSH may not have opened since it started. */
export async function placeOfId(ctx: Context, id: string | undefined) {
  if (id === undefined) return placeOf(ctx, undefined)
  try {
    return placeOf(
      ctx,
      ctx.get('sessions')?.get(id as SessionId) ?? (await storedSession(ctx, id as SessionId)),
    )
  } catch (error) {
    throw new BadInput(`DSH cannot open the session ${JSON.stringify(id)}: ${messageOf(error)}`)
  }
}

/** Only as much of a session as the policy reads. Opening it properly would write to its log. */
async function storedSession(ctx: Context, id: SessionId): Promise<Session> {
  const persistence = ctx.get('sessionPersistence')
  if (!persistence) throw new Error('this profile stores no sessions')
  const { meta: header, events } = await persistence.inspect(id)
  return { id, header, events } as Session
}
