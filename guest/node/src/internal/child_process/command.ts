// Reading the arguments that every way of starting a child shares, and starting it.

import { type Handle, machine, type OsError, platform, spawn } from 'cellar:native'
import { invalidType, invalidValue, outOfRange, typeError, unsupported } from '../errors'
import { toPath } from '../fs/arguments'
import { signals } from '../os/constants'
import { env, inheritance } from '../process/env'
import { warnDeprecated } from '../process/warnings'
import { validateBoolean, validateObject, validateOneOf, validateString } from '../validate'

export interface Options {
  argv0?: string
  cwd?: string | URL
  detached?: boolean
  encoding?: string | null
  env?: Record<string, unknown>
  gid?: number
  input?: unknown
  killSignal?: string | number
  maxBuffer?: number
  serialization?: string
  shell?: string | boolean
  signal?: AbortSignal
  stdio?: unknown
  timeout?: number
  uid?: number
  windowsHide?: boolean
  windowsVerbatimArguments?: boolean
}

export interface Command {
  file: string
  args: string[]
  cwd: string | undefined
  /** With `inheritedExcept`, the host adds its own variables. */
  environment: { pairs: [string, string][]; inheritedExcept?: string[] }
  options: Options
}

/** `spawn` has no such option, and execa passes it one of its own. */
export function maxBufferOf({ maxBuffer }: Options): number {
  if (maxBuffer === undefined || maxBuffer === null) return 1024 * 1024
  if (typeof maxBuffer === 'number' && maxBuffer >= 0) return maxBuffer
  throw outOfRange('options.maxBuffer', 'a positive number', maxBuffer)
}

export function signalNumber(signal: unknown): number {
  const known = signals()
  if (typeof signal === 'number' && Object.values(known).includes(signal)) return signal
  const number = typeof signal === 'string' ? known[signal.toUpperCase()] : undefined
  if (number === undefined) throw typeError('ERR_UNKNOWN_SIGNAL', `Unknown signal: ${String(signal)}`)
  return number
}

export function signalName(number: number | null): string | null {
  if (number === null) return null
  return Object.entries(signals()).find((entry) => entry[1] === number)?.[0] ?? ''
}

export function validateText(value: unknown, name: string): asserts value is string {
  validateString(value, name)
  if (value.includes('\0')) throw invalidValue(name, value, 'must be a string without null bytes')
}

function validateOptions(options: Options): void {
  const { argv0, killSignal, shell, timeout } = options
  for (const name of ['detached', 'windowsHide', 'windowsVerbatimArguments'] as const) {
    if (options[name] != null) validateBoolean(options[name], `options.${name}`)
  }
  for (const name of ['uid', 'gid'] as const) {
    const id = options[name]
    if (id == null) continue
    if (typeof id !== 'number' || id !== (id | 0)) throw invalidType(`options.${name}`, 'int32', id)
    if (id !== machine()?.[name]) throw unsupported(`Starting a child with another ${name}`)
  }
  if (typeof shell === 'string') validateText(shell, 'options.shell')
  else if (shell != null && typeof shell !== 'boolean') {
    throw invalidType('options.shell', 'one of type boolean or string', shell)
  }
  validateOneOf(options.serialization, 'options.serialization', [undefined, 'json', 'advanced'])
  if (argv0 != null) validateText(argv0, 'options.argv0')
  if (timeout != null && !(Number.isInteger(timeout) && timeout >= 0))
    throw outOfRange('timeout', 'an unsigned integer', timeout)
  if (typeof killSignal === 'string' || typeof killSignal === 'number') signalNumber(killSignal)
  else if (killSignal != null)
    throw invalidType('options.killSignal', 'one of type string or number', killSignal)
}

/** What a child inherits. A program may have replaced `process.env` to keep secrets from it. */
export const inheritedEnv = (): Options['env'] => require('../../process').env

function toEnvironment(chosen: Options['env']): Command['environment'] {
  const given = chosen || inheritedEnv()
  if (given === env) return inheritance()
  const pairs: [string, string][] = []
  // Inherited properties count, as in Node.
  for (const name in given) {
    if (given[name] === undefined) continue
    const value = `${given[name]}`
    validateText(name, `options.env['${name}']`)
    validateText(value, `options.env['${name}']`)
    pairs.push([name, value])
  }
  return { pairs }
}

function inShell(line: string, shell: string | true): [file: string, args: string[]] {
  if (platform().os !== 'win32') return [shell === true ? '/bin/sh' : shell, ['-c', line]]
  const file = shell === true ? env.comspec || 'cmd.exe' : shell
  return [file, /(^|\\)cmd(\.exe)?$/i.test(file) ? ['/d', '/s', '/c', line] : ['-c', line]]
}

/** Takes the arguments of `spawn`, where `args` may be left out. */
export function toCommand(program: unknown, givenArgs: unknown, givenOptions: unknown): Command {
  validateText(program, 'file')
  if (program === '') throw invalidValue('file', program, 'cannot be empty')
  const hasArgs = Array.isArray(givenArgs) || givenArgs === undefined || givenArgs === null
  if (!hasArgs && typeof givenArgs !== 'object') throw invalidType('args', 'of type object', givenArgs)
  const chosen = hasArgs ? givenOptions : givenArgs
  if (chosen !== undefined) validateObject(chosen, 'options')
  const options = { __proto__: null, ...chosen } as Options
  const words = Array.isArray(givenArgs) ? Array.from(givenArgs, String) : []
  for (let index = 0; index < words.length; index++) validateText(words[index], `args[${index}]`)
  const cwd = (options.cwd != null && toPath(options.cwd, 'options.cwd')) || undefined
  validateOptions(options)
  if (options.shell && words.length > 0) {
    const risk = 'can lead to security vulnerabilities, as the arguments are not escaped, only concatenated.'
    warnDeprecated('DEP0190', `Passing args to a child process with shell option true ${risk}`)
  }
  const [file, args] = options.shell
    ? inShell([program, ...words].join(' '), options.shell)
    : [program, words]
  return { file, args, cwd, environment: toEnvironment(options.env), options }
}

export function spawnError(cause: Omit<OsError, 'description'>, command: Command, call: string): Error {
  const { code, errno, description = '' } = cause as OsError
  const syscall = `${call} ${command.file}`
  // A refusal by the access mode gives its reason in brackets.
  const reason = description.includes('(') ? ` ${description.slice(description.indexOf('('))}` : ''
  const details = { errno, code, syscall, path: command.file, spawnargs: command.args }
  return Object.assign(new Error(`${syscall} ${code}${reason}`), details)
}

export function start(
  command: Command,
  stdio: ('pipe' | 'ignore' | Handle)[],
  call: string,
): [child: Handle, pid: number] | Error {
  const { file, args, environment, cwd, options } = command
  try {
    return spawn(
      file,
      args,
      environment.pairs,
      stdio,
      cwd,
      options.argv0 ?? undefined,
      environment.inheritedExcept,
    )
  } catch (error) {
    if ((error as Partial<OsError>).description === undefined) throw error
    if ((error as OsError).code !== 'ENOEXEC' || file === '/bin/sh')
      return spawnError(error as OsError, command, call)
    // A script with no `#!` line is the shell's to run.
    return start({ ...command, file: '/bin/sh', args: ['-c', 'exec "$0" "$@"', file, ...args] }, stdio, call)
  }
}
