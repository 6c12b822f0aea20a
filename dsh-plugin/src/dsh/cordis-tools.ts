// Mounts DSH's Cordis tools, and the skill that explains them, for agents that have `run_code`.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-agent-presets'
import type {} from '@deepseek-ai/dsh-cordis-host-runner'
import type { SkillDefinition } from '@deepseek-ai/dsh-skill'
import { messageOf } from '../errors.ts'
import type { Settings } from '../settings.ts'
import { logOf } from './log.ts'
import { ABOUT_REPL, notice, sendNotices } from './notices.ts'
import { offersRunCode, offerToAgents, type Unmount } from './offers.ts'

const PRESET = 'cordis'
const TOOL_PREFIX = 'cordis_'
/** The second is its name from DSH 0.2.2. */
const SKILL_NAMES = ['cordis-plugin-development', 'dsh-doc']
const STALE_IDS =
  'Cordis plugin and package ids from earlier in this session may no longer exist. ' +
  'Do not rely on one until a `tools.cordis_inspect*` call has shown it.'

/** Later versions lease a preset's scope. */
interface NewerPresets {
  acquireScope?(id: string): Promise<{ key: object } & AsyncDisposable>
}

export function offerCordisTools(
  ctx: Context,
  settings: () => Settings,
  warn: (message: string) => void,
): void {
  const hasStaleIds = new WeakSet<Agent>()
  sendNotices(ctx, async (agent) => (hasStaleIds.delete(agent) ? notice(STALE_IDS, ABOUT_REPL) : undefined))
  offerToAgents(ctx, {
    isWanted: (_agent, offered) =>
      settings().enabled && settings().cordisToolsEnabled && offersRunCode(offered),
    async mount(agent) {
      const unmount = await mount(ctx, agent)
      if (hasCalledCordis(agent)) hasStaleIds.add(agent)
      return unmount
    },
    onFailure: (error) =>
      warn(`cordisToolsEnabled is on, but the tools cannot be mounted: ${messageOf(error)}`),
  })
}

/** Mounts all or nothing. An agent whose preset has the tools needs nothing. */
async function mount(ctx: Context, agent: Agent): Promise<Unmount | undefined> {
  const hasTools = () => ctx.tools.schemas(agent).some(({ name }) => name.startsWith(TOOL_PREFIX))
  if (hasTools()) return undefined
  const registry = ctx.get('cordisInspect')
  if (!registry) throw new Error('this profile has no Cordis runner; the web profile does')
  const skill = await companionSkill(ctx)
  const tools = await import('@deepseek-ai/dsh-tool-cordis')

  // The tools register their inspectors for the whole process, and a second time is an error. Looking
  // up the skill has mounted DSH's own preset, which holds them.
  const cordisInspect = {
    register: () => () => {},
    list: () => registry.list(),
    query: (...args: Parameters<typeof registry.query>) => registry.query(...args),
  }
  const fiber = agent.ctx.extend({ cordisInspect }).plugin({
    inject: [...tools.inject, 'skills'],
    apply(scope: Context) {
      tools.apply(scope)
      scope.skills.register(skill)
    },
  })
  try {
    await fiber
    if (!hasTools()) throw new Error('a service that they need is missing')
    return async () => fiber.dispose()
  } catch (error) {
    await fiber.dispose()
    throw error
  }
}

async function companionSkill(ctx: Context): Promise<SkillDefinition> {
  const presets = ctx.get('agentPresets')
  const lease = await (presets as NewerPresets | undefined)?.acquireScope?.(PRESET)
  try {
    const scope = lease?.key ?? (await presets?.standingKeyFor(PRESET))
    for (const name of SKILL_NAMES) {
      const skill = await ctx.get('skills')?.get(name, { scope })
      if (skill) return skill
    }
    throw new Error(`DSH has no skill named ${SKILL_NAMES.join(' or ')}`)
  } finally {
    await lease?.[Symbol.asyncDispose]()
  }
}

function hasCalledCordis({ session }: Agent): boolean {
  return logOf(session).some(
    ({ type, data }) =>
      /^tool\/(code|ptc)-dispatch$/.test(type) && 'name' in data && String(data.name).startsWith(TOOL_PREFIX),
  )
}
