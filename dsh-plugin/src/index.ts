// The plugin's entry: connects DSH's `run_code` to `cellar serve`. Only the adapter layer, `dsh/`, uses `ctx`.
import { dirname, join } from 'node:path'
import { binaryPath, binaryProblem } from './binary.ts'
import { CellarClient } from './cellar/client.ts'
import { followAgents, withSessionList } from './dsh/agents.ts'
import { briefModel } from './dsh/briefing.ts'
import { offerCommand } from './dsh/command.ts'
import { offerCordisTools } from './dsh/cordis-tools.ts'
import { editToolLender } from './dsh/edit-tool.ts'
import { offerEditorTool } from './dsh/editor-tool.ts'
import { type Context, type Host, hostOf } from './dsh/host.ts'
import { followRunCode } from './dsh/offers.ts'
import { rewordPrompt } from './dsh/prompt.ts'
import { serveOperations } from './dsh/route.ts'
import { divertRunCode, noteOnceInRunCode } from './dsh/runtime.ts'
import { tolerateMistakes } from './dsh/tolerance.ts'
import { messageOf, onceEach } from './errors.ts'
import { bindingCommand } from './globals/command.ts'
import { Consoles } from './globals/consoles.ts'
import { Drafts } from './globals/drafts.ts'
import { Library } from './globals/library.ts'
import { Records } from './records.ts'
import { Repls } from './repls.ts'
import { operationsOf } from './route/operations.ts'
import { sweep } from './sweep.ts'

export { inject } from './dsh/host.ts'
export { Config } from './dsh/settings.ts'
export const name = 'cellar'

export function apply(ctx: Context, config: object): void {
  const host = hostOf(ctx, config)
  const { settings, warn } = host
  let client: CellarClient
  try {
    client = clientFor(host)
  } catch (error) {
    // A plugin that throws while it loads stops DSH from starting.
    const notice = `Cellar cannot start: ${messageOf(error)}. For now, run_code uses DSH's own runtime.`
    warn(notice)
    noteOnceInRunCode(ctx, `note: ${notice}`)
    return
  }
  const records = new Records(join(host.ownFolder(), 'sessions'), warn)
  const library = new Library({ client, records, settings, warn, ptcPlusFile: host.ptcPlusBindings() })
  const around = { client, records, library, drafts: new Drafts(records, library), settings, warn }
  const repls = new Repls(around)
  const consoles = new Consoles(around)

  let sweeping: Promise<void> | undefined
  withSessionList(ctx, (listSessions) => {
    sweeping = sweep(around, listSessions)
  })
  host.onUnload(async () => {
    consoles.endAll()
    await sweeping
    await repls.stop()
  })

  followAgents(ctx, repls, settings)
  divertRunCode(ctx, repls, settings)
  rewordPrompt(ctx, settings)
  tolerateMistakes(ctx, settings, records, editToolLender(ctx, repls, records))
  offerCordisTools(ctx, settings, warn)
  offerEditorTool(ctx, client, settings, warn)
  const hasRunCode = followRunCode(ctx)
  briefModel(ctx, library, hasRunCode, onceEach(warn))
  offerCommand(ctx, bindingCommand(around), hasRunCode, warn)
  serveOperations(ctx, operationsOf({ ...host, ...around, repls, consoles }), warn)
}

function clientFor(host: Host): CellarClient {
  const binary = binaryPath(dirname(import.meta.dirname))
  const problem = binaryProblem(binary)
  if (problem) throw new Error(problem)
  return new CellarClient({ binary, env: { ...host.childEnvironment(), CELLAR_HOME: host.dataFolder() } })
}
