// Facts about Cellar's own process that the host does not give directly.

import { platform, readText } from 'cellar:native'
import { unsupported } from '../errors'
import { validateNumber, validateObject } from '../validate'

const microsecondsPerTick = 10_000

export function cpuUsage(since: unknown): { user: number; system: number } {
  if (since) validateObject(since, 'prevValue')
  const { user, system } = (since || { user: 0, system: 0 }) as Record<string, unknown>
  validateNumber(user, 'prevValue.user', 0, Number.MAX_SAFE_INTEGER)
  validateNumber(system, 'prevValue.system', 0, Number.MAX_SAFE_INTEGER)
  if (platform().os !== 'linux') throw unsupported('Outside Linux, process.cpuUsage')
  const status = readText('/proc/self/stat', 'latin1')
  // The process's name may hold anything, so the fields are counted from its end.
  const ticks = status
    .slice(status.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 13)
    .map(Number)
  return { user: ticks[0] * microsecondsPerTick - user, system: ticks[1] * microsecondsPerTick - system }
}

export function umask(mask: unknown): number {
  if (mask !== undefined) throw unsupported('Changing the umask, which all sessions share,')
  const { os } = platform()
  if (os === 'win32') return 0
  const digits =
    os === 'linux'
      ? /^Umask:\s*(\d+)/m.exec(readText('/proc/self/status', 'latin1'))?.[1]
      : require('../../child_process').execSync('umask', { encoding: 'latin1' })
  return Number.parseInt(digits, 8)
}
