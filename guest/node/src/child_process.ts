import { ChildProcess, launch } from './internal/child_process/child'
import { inheritedEnv, type Options, toCommand, validateText } from './internal/child_process/command'
import { gather } from './internal/child_process/exec'
import { needsNode } from './internal/child_process/stdio'
import { outputOf, runSync } from './internal/child_process/sync'
import { defineHidden, named, promisifyCustom } from './internal/define'
import { invalidType } from './internal/errors'
import { inNode } from './internal/forward'
import { env as sessionEnv } from './internal/process/env'
import { type Callback, validateFunction, validateObject } from './internal/validate'

function spawn(file: unknown, args?: unknown, options?: unknown): unknown {
  const command = toCommand(file, args, options)
  if (needsNode(command.options.stdio)) {
    const { pairs, inheritedExcept } = command.environment
    // Node's own variables follow the session's.
    const env = inheritedExcept ? undefined : Object.fromEntries(pairs)
    return inNode('child_process').spawn(command.file, command.args, {
      ...command.options,
      env,
      shell: false,
    })
  }
  const child = new ChildProcess()
  launch(child, command)
  // Reading this makes the streams, which hold the output until it is wanted.
  void child.stdio
  return child
}

function fork(path: unknown, ...rest: unknown[]): unknown {
  const at = rest[0] && !Array.isArray(rest[0]) ? 0 : 1
  const options = rest[at] as Options | undefined
  const env = options?.env || inheritedEnv()
  // Node's own variables follow the session's, but not an object that has replaced `process.env`.
  const wanted = env === sessionEnv ? undefined : env
  if (wanted !== options?.env) rest[at] = { ...options, env: wanted }
  return inNode('child_process').fork(path, ...rest)
}

/** Sorts out `args`, `options` and `callback`, any of which may be left out. */
function fileArguments(file: unknown, rest: unknown[]) {
  const hasArgs = Array.isArray(rest[0]) || rest[0] === undefined || rest[0] === null
  if (!hasArgs && typeof rest[0] !== 'object' && typeof rest[0] !== 'function') {
    throw invalidType('args', 'of type object', rest[0])
  }
  const args = ((hasArgs ? rest.shift() : undefined) ?? []) as unknown[]
  const options = (typeof rest[0] === 'function' ? undefined : rest.shift()) ?? {}
  const callback = rest[0] ?? undefined
  validateObject(options, 'options')
  if (callback !== undefined) validateFunction(callback, 'callback')
  return { command: toCommand(file, args, options), line: [file, ...args].join(' '), callback }
}

function execFile(file: unknown, ...rest: unknown[]): ChildProcess {
  const { command, line, callback } = fileArguments(file, rest)
  return gather(command, line, callback)
}

function execFileSync(file: unknown, ...rest: unknown[]) {
  const { command, line } = fileArguments(file, rest)
  return outputOf(command, line)
}

function withShell(line: unknown, options: unknown): Options {
  validateText(line, 'command')
  const given: Options = { ...(options as Options) }
  return {
    ...given,
    shell: Object.hasOwn(given, 'shell') && typeof given.shell === 'string' ? given.shell : true,
  }
}

function exec(line: unknown, options?: unknown, callback?: unknown): ChildProcess {
  return execFile(line, withShell(line, options), typeof options === 'function' ? options : callback)
}

function execSync(line: unknown, options?: unknown) {
  return execFileSync(line, withShell(line, options))
}

function spawnSync(file: unknown, args?: unknown, options?: unknown) {
  return runSync(toCommand(file, args, options))
}

for (const run of [exec, execFile] as ((...args: unknown[]) => ChildProcess)[]) {
  const promised = (...args: unknown[]) => {
    const { promise, resolve, reject } = Promise.withResolvers()
    const callback: Callback = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr })
    return Object.assign(promise, { child: run(...args, callback) })
  }
  defineHidden(run, promisifyCustom, named(run.name, promised))
}

export = {
  ChildProcess,
  exec,
  execFile,
  execFileSync,
  execSync,
  fork,
  spawn,
  spawnSync,
}
