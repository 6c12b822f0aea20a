import * as native from 'cellar:native'
import { defineHidden } from './internal/define'
import { plainError } from './internal/errors'
import { forward, inNode } from './internal/forward'
import { encodeName } from './internal/fs/arguments'
import { dlopen, errno, priority, signals } from './internal/os/constants'
import { env } from './internal/process/env'

const isWindows = () => native.platform().os === 'win32'

function machine(): native.Machine {
  const facts = native.machine()
  if (facts) return facts
  throw plainError('ERR_ACCESS_DENIED', 'Facts about the machine are not given: the access mode is isolated')
}

function tmpdir(): string {
  if (!isWindows()) return (env.TMPDIR || env.TMP || env.TEMP || '/tmp').replace(/(.)\/$/, '$1')
  return (env.TEMP || env.TMP || `${env.SystemRoot || env.windir}\\temp`).replace(/([^:])\\$/, '$1')
}

/** Most callers only count them, which must not need Node. Linux alone gives the details in files. */
function cpus() {
  const { processors } = machine()
  const find = (file: string, pattern: RegExp) =>
    native.platform().os === 'linux' ? [...native.readText(file, 'latin1').matchAll(pattern)] : []
  const models = find('/proc/cpuinfo', /^model name\s*: (.*)/gm)
  const speeds = find('/proc/cpuinfo', /^cpu MHz\s*: (\d+)/gm)
  const ticks = find('/proc/stat', /^cpu\d+ (\d+) (\d+) (\d+) (\d+) \d+ (\d+)/gm)
  return Array.from({ length: ticks.length || processors }, (_, index) => {
    const [user, nice, sys, idle, irq] = [1, 2, 3, 4, 5].map((at) => Number(ticks[index]?.[at] ?? 0) * 10)
    return {
      model: models[index]?.[1] ?? 'unknown',
      speed: Number(speeds[index]?.[1] ?? 0),
      times: { user, nice, sys, idle, irq },
    }
  })
}

function userInfo(options?: { encoding?: string } | null) {
  const { uid, gid, user, home } = machine()
  const show = (text: string) => encodeName(text, { encoding: options?.encoding })
  const shell = isWindows() ? undefined : native.variable('SHELL')
  return {
    __proto__: null,
    uid,
    gid,
    username: show(user),
    homedir: show(home),
    shell: shell ? show(shell) : null,
  }
}

const facts = {
  arch: () => native.platform().arch,
  availableParallelism: () => machine().processors,
  endianness: () => 'LE',
  freemem: () => machine().freeMemory,
  homedir: () => env[isWindows() ? 'USERPROFILE' : 'HOME'] ?? machine().home,
  hostname: () => machine().hostname,
  machine: () => machine().kernel[3],
  platform: () => native.platform().os,
  release: () => machine().kernel[1],
  tmpdir,
  totalmem: () => machine().totalMemory,
  type: () => machine().kernel[0],
  uptime: () => machine().uptime,
  version: () => machine().kernel[2],
}

// In Node each of these stands for its value in a template string.
for (const read of Object.values(facts)) defineHidden(read, Symbol.toPrimitive, () => read())

const constants = {
  __proto__: null,
  UV_UDP_REUSEADDR: 4,
  dlopen,
  errno,
  get signals() {
    return signals()
  },
  priority,
}

/** In Node, process 0 would be the bridge's own. */
const ownIfZero = (pid: unknown) => (pid === undefined || pid === 0 ? native.platform().pid : pid)

export = {
  ...facts,
  ...forward('os', 'networkInterfaces'),
  cpus,
  loadavg: () => machine().load,
  userInfo,
  getPriority: (pid?: unknown) => inNode('os').getPriority(ownIfZero(pid)),
  setPriority: (pid: unknown, level?: unknown) =>
    level === undefined
      ? inNode('os').setPriority(ownIfZero(0), pid)
      : inNode('os').setPriority(ownIfZero(pid), level),
  constants,
  get EOL() {
    return isWindows() ? '\r\n' : '\n'
  },
  get devNull() {
    return isWindows() ? '\\\\.\\nul' : '/dev/null'
  },
}
