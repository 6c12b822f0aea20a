// The adapter layer: this folder makes every call to DSH, and detects features rather than versions.
import { basename, dirname, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-app-boot'
import { scrubbedParentEnv } from '@deepseek-ai/dsh-subprocess'
import type { CellarClient } from '../cellar/client.ts'
import { onceEach } from '../errors.ts'
import type { Command } from '../globals/command.ts'
import type { Library } from '../globals/library.ts'
import type { Operations } from '../http.ts'
import type { Records } from '../records.ts'
import type { Repls } from '../repls.ts'
import { followAgents, withSessionList } from './agents.ts'
import { briefModel } from './briefing.ts'
import { offerCommand } from './command.ts'
import { offerCordisTools } from './cordis-tools.ts'
import { editToolLender } from './edit-tool.ts'
import { offerEditorTool } from './editor-tool.ts'
import { placeOfId } from './place.ts'
import { followRunCode, rewordPrompt } from './prompt.ts'
import { serveOperations } from './route.ts'
import { annotateRunCode, type CellHandler, divertRunCode } from './runtime.ts'
import { scanPlugins } from './scan.ts'
import { followSettings, saveSettings } from './settings.ts'
import { tolerateMistakes } from './tolerance.ts'

export { Config } from './settings.ts'
export type { Context }

export const REQUIRED_SERVICES = ['tools']

export type Dsh = ReturnType<typeof adapt>

export function adapt(ctx: Context, config: object) {
  // DSH shows `ctx.logger` nowhere unless an exporter is configured.
  const warn = (message: string) => console.error(`dsh-cellar: ${message}`)
  const dataFolder = (): string => {
    const inHome = ctx.get('dshHomePath')
    if (!inHome) throw new Error('this DSH does not say where its home folder is')
    return inHome('cellar')
  }
  const settings = followSettings(ctx, config, { warn, dataFolder })
  return {
    warn,
    settings,
    saveSettings: (patch: Record<string, unknown>) => saveSettings(ctx, patch),
    /** Cellar's store, which all profiles share. */
    dataFolder,
    /** For what only this profile keeps. */
    ownFolder: () => join(dataFolder(), 'dsh', basename(ctx.baseUrl ?? 'default')),
    ptcPlusBindings: () => join(dirname(dataFolder()), 'ptc-plus', 'bindings.json'),
    /** DSH's environment without credentials, such as the model's API key. */
    childEnvironment: scrubbedParentEnv,
    onUnload: (stop: () => Promise<void>) => void ctx.effect(() => stop),
    divertRunCode: (handle: CellHandler) => divertRunCode(ctx, settings, handle),
    annotateRunCode: (noteFor: (id: string) => string | undefined) => annotateRunCode(ctx, noteFor),
    followAgents: (repls: Repls) => followAgents(ctx, repls, settings),
    withSessionList: (use: (list: () => Promise<string[]>) => void) => withSessionList(ctx, use),
    rewordPrompt: () => rewordPrompt(ctx, settings),
    /** Lets through the calls that DSH would refuse: `edit_run_code`, and near misses. */
    acceptCalls: (repls: Repls, records: Records) =>
      tolerateMistakes(ctx, settings, records, editToolLender(ctx, repls, records)),
    offerCordisTools: () => offerCordisTools(ctx, settings, warn),
    offerEditorTool: (client: CellarClient) => offerEditorTool(ctx, client, settings, warn),
    offerGlobals(library: Library, command: Command) {
      const hasRunCode = followRunCode(ctx)
      briefModel(ctx, library, hasRunCode, onceEach(warn))
      offerCommand(ctx, command, hasRunCode, warn)
    },
    placeOf: (sessionId: string | undefined) => placeOfId(ctx, sessionId),
    scan: () => scanPlugins(ctx),
    serveOperations: (operations: Operations) => serveOperations(ctx, operations, warn),
  }
}
