// DSH's sandbox policy, as Cellar's folder and access mode.
import type { Context } from '@deepseek-ai/cordis'
import type { SandboxExecutionPolicy } from '@deepseek-ai/dsh-sandbox'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import type { Session, SessionId } from '@deepseek-ai/dsh-session'
import type { SessionInspection } from '@deepseek-ai/dsh-session-persistence'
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
  const open = id === undefined ? undefined : ctx.get('sessions')?.get(id as SessionId)
  const place = placeOf(ctx, open)
  if (open || id === undefined) return place
  try {
    const { meta, events } = await readStored(ctx, id as SessionId)
    const mode = events.findLast((event) => event.type === 'sandbox/mode')?.data.mode
    return { cwd: meta.cwd ?? place.cwd, access: mode ?? place.access }
  } catch (error) {
    throw new BadInput(`DSH cannot open the session ${JSON.stringify(id)}: ${messageOf(error)}`)
  }
}

/** Later versions have this in place of `inspect`. */
interface NewerPersistence {
  open?(
    id: SessionId,
    access: 'read',
  ): Promise<{
    header: SessionInspection['meta']
    read(): Promise<Pick<SessionInspection, 'events'>>
    close(): Promise<void>
  }>
}

async function readStored(ctx: Context, id: SessionId): Promise<SessionInspection> {
  const persistence = ctx.get('sessionPersistence')
  if (!persistence) throw new Error('this profile stores no sessions')
  const log = await (persistence as NewerPersistence).open?.(id, 'read')
  if (!log) return persistence.inspect(id)
  try {
    return { meta: log.header, events: (await log.read()).events }
  } finally {
    await log.close()
  }
}
