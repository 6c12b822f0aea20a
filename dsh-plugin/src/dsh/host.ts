// What the rest of the plugin asks of DSH. This folder detects features rather than versions.
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-app-boot'
import { scrubbedParentEnv } from '@deepseek-ai/dsh-subprocess'
import type { Tool } from '../cellar/protocol.ts'
import { placeOfId } from './place.ts'
import { followSettings, saveSettings } from './settings.ts'

export type { Context }
export type Host = ReturnType<typeof hostOf>

/** The services without which the plugin is not loaded. */
export const inject = ['tools']

export function hostOf(ctx: Context, config: object) {
  // DSH shows `ctx.logger` nowhere unless an exporter is configured.
  const warn = (message: string) => console.error(`dsh-cellar: ${message}`)
  const dataFolder = (): string => {
    const inHome = ctx.get('dshHomePath')
    if (!inHome) throw new Error('this DSH does not say where its home folder is')
    return inHome('cellar')
  }
  return {
    warn,
    settings: followSettings(ctx, config, { warn, dataFolder }),
    saveSettings: (patch: Record<string, unknown>) => saveSettings(ctx, patch),
    /** Cellar's store, which all profiles share. */
    dataFolder,
    /** For what only this profile keeps. */
    ownFolder: () => join(dataFolder(), 'dsh', basename(ctx.baseUrl ?? 'default')),
    ptcPlusBindings: () => join(dirname(dataFolder()), 'ptc-plus', 'bindings.json'),
    profileFolder(): string {
      if (!ctx.baseUrl) throw new Error('this DSH does not say where its profile is')
      return fileURLToPath(ctx.baseUrl)
    },
    /** Some tools are registered only for an agent, or for its preset. */
    registeredTools(): Tool[] {
      const scopes = [undefined, ...(ctx.get('agents')?.list() ?? [])]
      const all = scopes.flatMap((scope) => ctx.tools.schemas(scope))
      return [...new Map(all.map((tool) => [tool.name, tool])).values()]
    },
    placeOf: (sessionId: string | undefined) => placeOfId(ctx, sessionId),
    /** DSH's environment without credentials, such as the model's API key. */
    childEnvironment: scrubbedParentEnv,
    onUnload: (stop: () => Promise<void>) => void ctx.effect(() => stop),
  }
}
