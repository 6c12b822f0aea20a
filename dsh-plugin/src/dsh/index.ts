// The adapter layer: this folder makes every call to DSH, and detects features rather than versions.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-app-boot'
import { scrubbedParentEnv } from '@deepseek-ai/dsh-subprocess'
import type { Wording } from '../prompt.ts'
import { type AgentListener, followAgents } from './agents.ts'
import { rewordPrompt } from './prompt.ts'
import { type CellHandler, divertRunCode } from './runtime.ts'
import { tolerateMistakes } from './tolerance.ts'

export type { Context }

export const REQUIRED_SERVICES = ['tools']

export type Dsh = ReturnType<typeof adapt>

export function adapt(ctx: Context) {
  return {
    /** DSH's environment without credentials, such as the model's API key. */
    childEnvironment: scrubbedParentEnv,
    dataFolder(name: string): string {
      const inHome = ctx.get('dshHomePath')
      if (!inHome) throw new Error('this DSH does not say where its home folder is')
      return inHome(name)
    },
    // DSH shows `ctx.logger` nowhere unless an exporter is configured.
    warn: (message: string) => console.error(`dsh-cellar: ${message}`),
    onUnload: (stop: () => Promise<void>) => void ctx.effect(() => stop),
    divertRunCode: (handle: CellHandler) => divertRunCode(ctx, handle),
    followAgents: (listener: AgentListener) => followAgents(ctx, listener),
    rewordPrompt: (wording: Wording) => rewordPrompt(ctx, wording),
    tolerateMistakes: () => tolerateMistakes(ctx),
  }
}
