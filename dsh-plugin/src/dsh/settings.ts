// Settings in DSH: a section of its settings file or, from 0.1.7, live fields of the plugin's config.
import type { Context } from '@deepseek-ai/cordis'
import type { SettingsNamespace, SettingsPathOp, SettingsProvider } from '@deepseek-ai/dsh-settings'
import type {} from '@deepseek-ai/dsh-system-prompt'
import z from '@deepseek-ai/schemastery'
import { messageOf } from '../errors.ts'
import { isObject } from '../json.ts'
import { BINDING_UPDATES, checkSettings, DEFAULTS, maximumOf, type Settings } from '../settings.ts'
import { importPtcPlus } from './ptc-plus.ts'

/** Also the id of the plugin's row, which is what later versions file settings under. */
const NAMESPACE = 'cellar' as SettingsNamespace

interface Host {
  warn(message: string): void
  dataFolder(): string
}

function fieldOf(key: string, value: unknown): z {
  if (typeof value === 'boolean') return z.boolean().default(value)
  if (typeof value === 'number') return z.number().step(1).min(1).max(maximumOf(key)).default(value)
  return z.union(BINDING_UPDATES).default(DEFAULTS.bindingUpdates)
}

function schemaOf(finish: (field: z & { volatile?(): z }) => z): z {
  const fields = Object.entries(DEFAULTS).map(([key, value]) => [key, finish(fieldOf(key, value))])
  return z.object(Object.fromEntries(fields))
}

/** A volatile field changes without a reload of the plugin, and arrives as `{ get() }`. */
export const Config = schemaOf((field) => field.volatile?.() ?? field)

export function followSettings(ctx: Context, config: object, host: Host): () => Settings {
  const fromConfig = (): Settings => {
    const settings: Record<string, unknown> = { ...DEFAULTS }
    for (const [key, value] of Object.entries(config)) settings[key] = value?.get ? value.get() : value
    return settings as Settings
  }
  let current = fromConfig
  let importing: Promise<void> | undefined

  ctx.inject(['settings'], (scope) => {
    try {
      if ('register' in scope.settings) current = registerSection(scope.settings, fromConfig(), host)
    } catch (error) {
      return host.warn(`the saved settings are not used: ${messageOf(error)}`)
    }
    scope.effect(() => () => {
      current = fromConfig
    })
    importing = importPtcPlus(scope.settings, NAMESPACE, host).catch((error) =>
      host.warn(`could not take over the settings of ptc-plus: ${messageOf(error)}`),
    )
  })
  // A headless task starts at once, and its first request must have the imported settings too.
  ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
    await importing
    return next()
  })
  return () => current()
}

/** `null` gives a key its default again. */
export async function saveSettings(ctx: Context, patch: Record<string, unknown>): Promise<void> {
  const provider = ctx.get('settings')
  if (!provider) throw new Error('this profile cannot save settings')
  const changes = Object.entries(patch).map(
    ([key, value]): SettingsPathOp =>
      value === null ? { op: 'unset', path: [key] } : { op: 'set', path: [key], value },
  )
  await provider.mutate(NAMESPACE, changes)
}

/** Absent until the person chooses a language: the browser's own is not known here. */
export function localeOf(ctx: Context): string | undefined {
  const value = ctx
    .get('settings')
    ?.describe()
    .find(({ ns }) => ns === 'locale')?.value
  return isObject(value) && typeof value.preference === 'string' ? value.preference : undefined
}

function registerSection(provider: SettingsProvider, base: Settings, { warn }: Host): () => Settings {
  let isRegistered = false
  let lastRefusal = ''
  // DSH would report a bad file to a logger that nobody sees, and at start-up drop the whole section.
  const schema = new Proxy(
    schemaOf((field) => field),
    {
      apply(_schema, _this, [saved]): Settings {
        const { valid, problems } = checkSettings(saved)
        const refusal = problems.map((problem) => `${NAMESPACE}.${problem}`).join('; ')
        if (refusal && refusal !== lastRefusal) warn(`refused a setting: ${refusal}`)
        lastRefusal = refusal
        if (refusal && isRegistered) throw new TypeError(refusal)
        return { ...base, ...valid }
      },
    },
  )
  const section = provider.register<Settings>(NAMESPACE, schema, { base })
  isRegistered = true
  return () => section.get()
}
