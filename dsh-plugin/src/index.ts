// The plugin's entry: connects DSH's `run_code` to `cellar serve`.
import { dirname } from 'node:path'
import { binaryPath, binaryProblem } from './binary.ts'
import { CellarClient } from './cellar/client.ts'
import { adapt, type Context, type Dsh, REQUIRED_SERVICES } from './dsh/index.ts'
import { messageOf } from './errors.ts'
import { WORDING } from './prompt.ts'
import { Repls } from './repls.ts'

export const name = 'cellar'
export const inject = REQUIRED_SERVICES

export function apply(ctx: Context): void {
  const dsh = adapt(ctx)
  let client: CellarClient
  try {
    client = clientFor(dsh)
  } catch (error) {
    // A plugin that throws while it loads stops DSH from starting.
    standAside(dsh, messageOf(error))
    return
  }
  const repls = new Repls(client, dsh.warn)
  dsh.onUnload(() => repls.stop())
  dsh.followAgents(repls)
  dsh.divertRunCode((cell) => repls.run(cell))
  dsh.rewordPrompt(WORDING)
  dsh.tolerateMistakes()
}

function clientFor(dsh: Dsh): CellarClient {
  const binary = binaryPath(dirname(import.meta.dirname))
  const problem = binaryProblem(binary)
  if (problem) throw new Error(problem)
  const env = { ...dsh.childEnvironment(), CELLAR_HOME: dsh.dataFolder('cellar') }
  return new CellarClient({ binary, env })
}

/** Leaves DSH's runtime and prompt as they are, and says why: on the terminal, and once in each session. */
function standAside(dsh: Dsh, reason: string): void {
  const notice = `Cellar cannot start: ${reason}. For now, run_code uses DSH's own runtime.`
  dsh.warn(notice)
  const told = new Set<string>()
  dsh.divertRunCode(async ({ owner }, runOnStock) => {
    const result = await runOnStock()
    if (told.has(owner.id)) return result
    told.add(owner.id)
    return { ...result, logs: [`note: ${notice}`, ...result.logs] }
  })
}
