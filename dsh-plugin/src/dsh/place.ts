// DSH's sandbox policy, as Cellar's folder and access mode.
import type { Context } from '@deepseek-ai/cordis'
import type { SandboxExecutionPolicy } from '@deepseek-ai/dsh-sandbox'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import type { Session } from '@deepseek-ai/dsh-session'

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
