// Takes over the saved settings of PTC Plus.
import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { SettingsNamespace, SettingsProvider } from '@deepseek-ai/dsh-settings'
import { isObject } from '../json.ts'
import { checkSettings, DEFAULTS, maximumOf } from '../settings.ts'
import { parseYaml } from '../yaml.ts'

const PTC_PLUS = 'ptc-plus'

/** Copies the settings of PTC Plus, once. Any that Cellar already has saved stay. */
export async function importPtcPlus(
  provider: SettingsProvider,
  namespace: SettingsNamespace,
  { warn, dataFolder }: { warn(message: string): void; dataFolder(): string },
): Promise<void> {
  const marker = join(dataFolder(), 'dsh', `${PTC_PLUS}.imported`)
  if (existsSync(marker)) return
  // When later versions move settings into the profile, those of absent plugins stay in the renamed file.
  const renamed = join(dirname(dataFolder()), 'settings.yaml.imported')
  const saved = (await ptcPlusIn(provider.documentPath)) ?? (await ptcPlusIn(renamed))
  if (!saved) return

  const { valid, problems } = checkSettings(fromPtcPlus(saved))
  for (const problem of problems) warn(`did not take over a setting: ${PTC_PLUS}.${problem}`)
  const own = provider.describe().find(({ ns }) => ns === namespace)?.user
  const missing = Object.entries(valid).filter(([key]) => !(isObject(own) && key in own))
  if (missing.length > 0) await provider.update(namespace, Object.fromEntries(missing))
  await mkdir(dirname(marker), { recursive: true, mode: 0o700 })
  await writeFile(marker, '')
}

/** The file is a map of sections or, in later versions, a list of plugin rows. */
async function ptcPlusIn(file: string | undefined): Promise<Record<string, unknown> | undefined> {
  const text = file && existsSync(file) ? await readFile(file, 'utf8') : ''
  if (!text.includes(PTC_PLUS)) return undefined
  const document = await parseYaml(text)
  const saved = Array.isArray(document)
    ? document.findLast((row) => row?.id === PTC_PLUS && row.config)?.config
    : isObject(document) && document[PTC_PLUS]
  return isObject(saved) ? saved : undefined
}

/** Together, these were PTC Plus's first way to say `bindingUpdates: protected`. */
const OLD_REDECLARATION_FLAGS = [
  'looseTopLevelRedeclarations',
  'looseTopLevelFunctionClassRedeclarations',
  'autoSplitRedeclarations',
]

/** Translates the saved settings of PTC Plus. `enabled` stays behind: it was turned off to make way. */
function fromPtcPlus(saved: Record<string, unknown>): object {
  const shared = Object.entries(saved).filter(([key]) => key !== 'enabled' && Object.hasOwn(DEFAULTS, key))
  const heapMb = saved.maxOldGenerationSizeMb
  return {
    ...(OLD_REDECLARATION_FLAGS.every((flag) => saved[flag] === false) && { bindingUpdates: 'protected' }),
    // Boa's objects are about twice the size of V8's.
    ...(typeof heapMb === 'number' && { maxMemoryMb: Math.min(heapMb * 2, maximumOf('maxMemoryMb')) }),
    ...Object.fromEntries(shared),
  }
}
