// The plugin's settings, as last heard.
import { call, type Params, type Settings, type SettingsView } from '../route.ts'
import { Store, useStore } from '../store.ts'

export const settings = new Store<{ view?: SettingsView; error?: unknown }>({})

let updates = 0

export async function loadSettings(): Promise<void> {
  const before = updates
  const loaded = await call('settings.get', {}).then(
    (view) => ({ view, error: undefined }),
    (error: unknown) => ({ error }),
  )
  // An answer that crossed with an update is out of date.
  if (updates === before) settings.patch(loaded)
}

export async function updateSettings(patch: Params<'settings.update'>['patch']): Promise<void> {
  const view = await call('settings.update', { patch })
  updates++
  settings.set({ view })
}

/** Catches up if `reported` shows that the settings were changed from elsewhere. */
export function compareSettings(reported: Settings): void {
  const known = settings.get().view?.values
  const keys = Object.keys(reported) as (keyof Settings)[]
  if (keys.some((key) => reported[key] !== known?.[key])) void loadSettings()
}

/** Whether Cellar and this part of it are both on. */
export function useFeature(key: keyof Settings): boolean {
  const values = useStore(settings).view?.values
  return Boolean(values?.enabled && values[key])
}
