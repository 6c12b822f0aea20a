import * as native from 'cellar:native'
import { defineHidden, defineLazy, named } from './internal/define'
import { outOfRange, plainError, refusing } from './internal/errors'
import { activeResources } from './internal/process/active'
import { env } from './internal/process/env'
import { exitCode, exitNow, isExiting } from './internal/process/exit'
import { stderr, stdout } from './internal/process/stdio'
import { reportUncaughtTo } from './internal/process/uncaught'
import { emitWarning, printWarning } from './internal/process/warnings'
import { validateArray, validateBoolean, validateFunction, validateString } from './internal/validate'

import EventEmitter = require('./internal/events/emitter')

/** The release of Node whose behaviour the library follows. */
const nodeVersion = '24.16.0'

const system = () => require('./internal/process/system') as typeof import('./internal/process/system')
const inNode = (): NodeJS.Process => require('./internal/forward').inNode('process')

function hrtime(since?: [number, number]): [number, number] {
  const milliseconds = native.uptime()
  const seconds = Math.floor(milliseconds / 1000)
  const nanoseconds = Math.floor((milliseconds - seconds * 1000) * 1e6)
  if (since === undefined) return [seconds, nanoseconds]
  validateArray(since, 'time')
  if (since.length !== 2) throw outOfRange('time', '2', since.length)
  const borrow = nanoseconds < since[1] ? 1 : 0
  return [seconds - since[0] - borrow, nanoseconds - since[1] + borrow * 1e9]
}
hrtime.bigint = () => BigInt(Math.floor(native.uptime() * 1e6))

function memoryUsage() {
  const size = native.memorySize()
  return { rss: size, heapTotal: size, heapUsed: size, external: 0, arrayBuffers: 0 }
}
memoryUsage.rss = () => native.memorySize()

function refused(name: string): () => never {
  return named(name, () => {
    throw plainError('ERR_PTC_PROCESS_CONTROL', `process.${name}() is not allowed in a cell`)
  })
}

function tell(holder: unknown, method: 'ref' | 'unref'): void {
  const call = Object(holder)[Symbol.for(`nodejs.${method}`)] ?? Object(holder)[method]
  if (typeof call === 'function') call.call(holder)
}

let argv: string[] = []
/** The host's command line when `argv` was made. A program's changes last for as long as that does. */
let argvOrigin: string | undefined

function commandLine(): string[] {
  const given = native.commandLine()
  if (given.join('\0') === argvOrigin) return argv
  argvOrigin = given.join('\0')
  argv = given.length > 0 ? [native.findNode() ?? 'node', ...given] : ['cellar']
  return argv
}

function setCommandLine(replacement: string[]): void {
  commandLine()
  argv = replacement
}

const process = Object.assign(new (named('process', class extends EventEmitter {}))(), {
  title: 'cellar',
  version: `v${nodeVersion}`,
  versions: { node: nodeVersion },
  release: { name: 'node', lts: 'Krypton' },
  config: { variables: {} },
  features: {
    inspector: false,
    debug: false,
    ipv6: true,
    tls: true,
    require_module: true,
    typescript: 'transform',
  },
  argv,
  argv0: 'cellar',
  execArgv: [],
  sourceMapsEnabled: true,
  env,
  stdout,
  stderr,
  hrtime,
  memoryUsage,
  emitWarning,
  availableMemory: () => require('./os').freemem(),
  constrainedMemory: () => 0,
  cpuUsage: (since?: unknown) => system().cpuUsage('self', since),
  threadCpuUsage: (since?: unknown) => system().cpuUsage('thread-self', since),
  resourceUsage: refusing('resourceUsage', 'process.resourceUsage'),
  getActiveResourcesInfo: () => [...activeResources.values()],
  getgroups: () => system().groups(),
  loadEnvFile: (path?: unknown) => system().loadEnvFile(path),
  umask: (mask?: unknown) => system().umask(mask),
  // Packages read it to learn which C library their addon must be built for.
  report: { getReport: () => inNode().report.getReport() },
  // Errors always point at a TypeScript file's own source.
  setSourceMapsEnabled: (enabled: unknown) => validateBoolean(enabled, 'enabled'),
  ref: (holder: unknown) => tell(holder, 'ref'),
  unref: (holder: unknown) => tell(holder, 'unref'),
  exit: (status?: unknown) => (native.mayExit() ? exitNow(status) : refused('exit')()),
  abort: refused('abort'),
  kill: refused('kill'),
  chdir: refused('chdir'),
  cwd: () => native.workingDirectory(),
  uptime: () => native.uptime() / 1000,

  nextTick(callback: unknown, ...args: unknown[]) {
    validateFunction(callback, 'callback')
    if (isExiting()) return
    native.nextTick(args.length === 0 ? callback : () => callback(...args))
  },

  getBuiltinModule(id: unknown): unknown {
    validateString(id, 'id')
    // As if from a package, since those call this most, and may name modules that a cell may not.
    return require('./module').isBuiltin(id) ? native.createRequire('/node_modules/_')(id) : undefined
  },
})

// Getters, because a session may wake up on another host.
Object.defineProperties(process, {
  platform: { get: () => native.platform().os, enumerable: true, configurable: true },
  arch: { get: () => native.platform().arch, enumerable: true, configurable: true },
  pid: { get: () => native.platform().pid, enumerable: true, configurable: true },
  // Programs start it to run a script, so it is the Node that the bridge would use.
  execPath: { get: () => native.findNode() ?? 'node', enumerable: true, configurable: true },
  argv: { get: commandLine, set: setCommandLine, enumerable: true, configurable: true },
  exitCode: { ...exitCode, enumerable: true },
  // Not enumerable, since importing `process` reads all that is.
  ppid: { get: () => system().parentId(), configurable: true },
  allowedNodeEnvironmentFlags: { get: () => inNode().allowedNodeEnvironmentFlags, configurable: true },
  [Symbol.toStringTag]: { value: 'process', writable: true },
})

// Programs test whether these exist, and on Windows they do not.
for (const name of ['getuid', 'geteuid', 'getgid', 'getegid']) {
  const read = named(name, () => require('./os').userInfo()[name.slice(-3)])
  Object.defineProperty(process, name, {
    get: () => (native.platform().os === 'win32' ? undefined : read),
    set: (value) => defineHidden(process, name, value),
    enumerable: true,
    configurable: true,
  })
}

function makeInput(): object {
  const { Readable } = require('./stream') as typeof import('node:stream')
  const fs: typeof import('node:fs') = require('./fs')
  const hasInput = require('./internal/fs/descriptors').hasInput()
  return hasInput
    ? fs.createReadStream('', { fd: 0, autoClose: false })
    : Object.assign(Readable.from([], { objectMode: false }), { fd: 0 })
}

// Not enumerable, or importing `process` would load the stream library.
defineLazy(process, 'stdin', makeInput, false)

process.on('warning', printWarning)
reportUncaughtTo(process)

export = process
