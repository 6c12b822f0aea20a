// Facts about Cellar's own process that the host does not give directly.

import { platform, readText } from 'cellar:native'
import { rangeError, unsupported } from '../errors'
import { readFileSync } from '../fs/whole-files'
import { parseEnv } from '../util/parse-env'
import { validateNumber, validateObject } from '../validate'
import { env } from './env'

const microsecondsPerTick = 10_000

function readOnLinux(file: string, feature: string): string {
  if (platform().os !== 'linux') throw unsupported(`Outside Linux, process.${feature}`)
  return readFileSync(`/proc/${file}`, 'latin1') as string
}

/** The numbers on one line of the process's status. */
function statusLine(label: string, feature: string): number[] {
  const line = new RegExp(`^${label}:(.*)`, 'm').exec(readOnLinux('self/status', feature))?.[1]
  return (line?.match(/\d+/g) ?? []).map(Number)
}

export const parentId = () => statusLine('PPid', 'ppid')[0]

export function groups(): number[] {
  const effective = statusLine('Gid', 'getgroups')[1]
  return [...new Set([...statusLine('Groups', 'getgroups'), effective])]
}

export function cpuUsage(of: 'self' | 'thread-self', since: unknown): { user: number; system: number } {
  if (since) validateObject(since, 'prevValue')
  const [user, system] = ['user', 'system'].map((name) => {
    const time: unknown = since ? Reflect.get(since as object, name) : 0
    validateNumber(time, `prevValue.${name}`)
    if (time >= 0 && time <= Number.MAX_SAFE_INTEGER) return time
    throw rangeError('ERR_INVALID_ARG_VALUE', `The property 'prevValue.${name}' is invalid. Received ${time}`)
  })
  const status = readOnLinux(`${of}/stat`, of === 'self' ? 'cpuUsage' : 'threadCpuUsage')
  // The process's name may hold anything, so the fields are counted from its end.
  const ticks = status
    .slice(status.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 13)
    .map(Number)
  return { user: ticks[0] * microsecondsPerTick - user, system: ticks[1] * microsecondsPerTick - system }
}

/** A variable that is already set stays as it is. */
export function loadEnvFile(path: unknown): void {
  for (const [name, value] of Object.entries(parseEnv(readFileSync(path ?? '.env', 'utf8')))) {
    if (!Object.hasOwn(env, name)) env[name] = value
  }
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
