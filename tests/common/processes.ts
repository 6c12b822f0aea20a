import { spawnSync } from 'node:child_process'

/** A process that has ended counts as gone, even if nobody has collected it yet. */
export function isRunning(pid: number): boolean {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' })
  if (state.error) throw state.error
  return /^[^Z]/.test(state.stdout.trim())
}
