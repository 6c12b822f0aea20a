// Mounts DSH's Cordis tools, and the skill that explains them, for agents that have `run_code`.
import type { Context, Events } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-agent-presets'
import type {} from '@deepseek-ai/dsh-cordis-host-runner'
import type { SkillDefinition } from '@deepseek-ai/dsh-skill'
import { messageOf } from '../errors.ts'
import type { Settings } from '../settings.ts'
import { logOf } from './agents.ts'
import { sendNotices } from './notices.ts'
import { offersRunCode } from './prompt.ts'

const PRESET = 'cordis'
const TOOL_PREFIX = 'cordis_'
/** The second is its name from DSH 0.2.2. */
const SKILL_NAMES = ['cordis-plugin-development', 'dsh-doc']
const STALE_IDS =
  'Cordis plugin and package ids from earlier in this session may no longer exist. ' +
  'Do not rely on one until a `tools.cordis_inspect*` call has shown it.'

type Unmount = () => Promise<unknown>

/** Later versions lease a preset's scope. */
interface NewerPresets {
  acquireScope?(id: string): Promise<{ key: object } & AsyncDisposable>
}

export function offerCordisTools(
  ctx: Context,
  settings: () => Settings,
  warn: (message: string) => void,
): void {
  const mounts = new Map<Agent, Unmount | undefined>()
  const notices = new WeakMap<Agent, string[]>()
  ctx.on('agent/disposed', ({ agent }) => void mounts.delete(agent))
  ctx.effect(() => () => Promise.all([...mounts.values()].map((unmount) => unmount?.())))
  sendNotices(ctx, async (agent) => notices.get(agent)?.splice(0) ?? [])

  const follow: Events['system-prompt/assemble'] = async ({ tools }, context, next) => {
    const { agent } = context
    const isWanted = settings().enabled && settings().cordisToolsEnabled && offersRunCode(tools)
    if (!agent || isWanted === mounts.has(agent)) return next()
    if (isWanted) {
      // A failure is remembered too, so that it is reported once.
      mounts.set(agent, undefined)
      try {
        mounts.set(agent, await mount(ctx, agent))
        if (hasCalledCordis(agent)) notices.set(agent, [STALE_IDS])
      } catch (error) {
        warn(`cordisToolsEnabled is on, but the tools cannot be mounted: ${messageOf(error)}`)
      }
    } else {
      await mounts.get(agent)?.()
      mounts.delete(agent)
    }
    // This assembly was made from the tools as they were.
    return ctx.get('systemPrompt')?.assemble(context) ?? next()
  }
  // First in line, or the listeners before it would change a new assembly twice.
  ctx.on('system-prompt/assemble', follow, { prepend: true })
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
