// The plugin's entry: connects DSH's `run_code` to `cellar serve`.
import { dirname, join } from 'node:path'
import { binaryPath, binaryProblem } from './binary.ts'
import { CellarClient } from './cellar/client.ts'
import { Claims } from './claims.ts'
import { adapt, type Context, type Dsh, REQUIRED_SERVICES } from './dsh/index.ts'
import { messageOf } from './errors.ts'
import { bindingCommand } from './globals/command.ts'
import { Consoles } from './globals/consoles.ts'
import { Drafts } from './globals/drafts.ts'
import { Library } from './globals/library.ts'
import { operationsOf } from './operations.ts'
import { Records } from './records.ts'
import { Repls } from './repls.ts'

export { Config } from './dsh/index.ts'
export const name = 'cellar'
export const inject = REQUIRED_SERVICES

export function apply(ctx: Context, config: object): void {
  const dsh = adapt(ctx, config)
  let client: CellarClient
  try {
    client = clientFor(dsh)
  } catch (error) {
    // A plugin that throws while it loads stops DSH from starting.
    standAside(dsh, messageOf(error))
    return
  }
  const { settings, warn } = dsh
  const claims = new Claims(join(dsh.ownFolder(), 'claims'))
  const willStore = (id: string) => {
    try {
      claims.add(id)
    } catch (error) {
      warn(`the REPL of ${id} will outlast its session: ${messageOf(error)}`)
    }
  }
  const records = new Records(join(dsh.ownFolder(), 'sessions'), { warn, willStore })
  const library = new Library({ client, records, settings, warn, ptcPlusFile: dsh.ptcPlusBindings() })
  const around = { client, records, library, drafts: new Drafts(records, library), settings, warn, willStore }
  const repls = new Repls(around)
  const consoles = new Consoles(around)

  let sweeping: Promise<void> | undefined
  dsh.withSessionList((listSessions) => {
    sweeping = claims
      .sweep(listSessions, async (session) => {
        await client.request('delete', { session })
        records.remove(session)
      })
      .catch((error) => warn(`could not remove the REPLs of deleted sessions: ${messageOf(error)}`))
  })
  dsh.onUnload(async () => {
    consoles.endAll()
    await sweeping
    await repls.stop()
  })
  dsh.followAgents(repls)
  dsh.divertRunCode((cell) => repls.of(cell.owner).run(cell))
  dsh.rewordPrompt()
  dsh.acceptCalls(repls, records)
  dsh.offerCordisTools()
  dsh.offerEditorTool(client)
  dsh.offerGlobals(library, bindingCommand(around))
  const { saveSettings, placeOf, scan } = dsh
  dsh.serveOperations(operationsOf({ ...around, repls, consoles, saveSettings, placeOf, scan }))
}

function clientFor(dsh: Dsh): CellarClient {
  const binary = binaryPath(dirname(import.meta.dirname))
  const problem = binaryProblem(binary)
  if (problem) throw new Error(problem)
  const env = { ...dsh.childEnvironment(), CELLAR_HOME: dsh.dataFolder() }
  return new CellarClient({ binary, env })
}

/** Leaves DSH's runtime and prompt as they are, and says why: on the terminal, and once in each session. */
function standAside(dsh: Dsh, reason: string): void {
  const notice = `Cellar cannot start: ${reason}. For now, run_code uses DSH's own runtime.`
  dsh.warn(notice)
  const told = new Set<string>()
  dsh.annotateRunCode((id) => {
    if (told.has(id)) return undefined
    told.add(id)
    return `note: ${notice}`
  })
}
