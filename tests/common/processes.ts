import { execFileSync } from 'node:child_process'

/** Leaves out those that have ended, even if nobody has collected them yet. */
export function runningProcesses(): { pid: number; command: string }[] {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,stat=,args='], { encoding: 'utf8' })
  return [...table.matchAll(/^ *(\d+) +[^Z ]\S* +(.*)/gm)].map(([, pid, command = '']) => ({
    pid: Number(pid),
    command,
  }))
}

export function isRunning(pid: number): boolean {
  return runningProcesses().some((process) => process.pid === pid)
}
