// The plugin's entry: connects DSH's `run_code` to `cellar serve`.
import { dirname, join } from 'node:path'
import { binaryPath, binaryProblem } from './binary.ts'
import { CellarClient } from './cellar/client.ts'
import { Claims } from './claims.ts'
import { adapt, type Context, type Dsh, REQUIRED_SERVICES } from './dsh/index.ts'
import { editorOperations } from './editor.ts'
import { messageOf } from './errors.ts'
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
  const repls = new Repls({ client, settings, warn, willStore })
  let sweeping: Promise<void> | undefined
  dsh.withSessionList((listSessions) => {
    sweeping = claims
      .sweep(client, listSessions)
      .catch((error) => warn(`could not remove the REPLs of deleted sessions: ${messageOf(error)}`))
  })
  dsh.onUnload(async () => {
    await sweeping
    await repls.stop()
  })
  dsh.followAgents(repls)
  dsh.divertRunCode((cell) => repls.of(cell.owner).run(cell))
  dsh.rewordPrompt()
  dsh.acceptCalls(repls)
  dsh.offerCordisTools()
  dsh.offerEditorTool(client)
  dsh.serveOperations(editorOperations(client, settings))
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
