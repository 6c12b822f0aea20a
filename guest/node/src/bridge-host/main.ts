// The program of the bridge's Node process. The build bundles it into `internal/bridge/program`.

import { Readable, Writable } from 'node:stream'

import { PROGRAM_VARIABLE } from '../internal/bridge/protocol'
import { remotes } from '../internal/bridge/remote'
import { moduleServices } from './modules'
import { Session } from './session'

const session = new Session()

/** Removes what `node -e` adds, which packages would take for signs of their surroundings. */
function hideOrigin(): void {
  delete process.env[PROGRAM_VARIABLE]
  process.execArgv = []
  for (const name of ['module', 'exports', 'require', '__filename', '__dirname']) {
    Reflect.deleteProperty(globalThis, name)
  }
}

/** Output goes as frames, so that it keeps its place among the session's own. */
function forwardOutput(): void {
  const replace = (name: string, stream: object, fd: number) =>
    Object.defineProperty(process, name, { value: Object.assign(stream, { fd }), configurable: true })
  replace('stdin', Readable.from([], { objectMode: false }), 0)
  for (const [channel, fd] of Object.entries({ stdout: 1, stderr: 2 })) {
    const write = (chunk: Buffer, _encoding: string, done: () => void) => {
      session.print(channel, chunk)
      done()
    }
    replace(channel, new Writable({ write }), fd)
  }
}

/** Reports the changes that are made here. Gives the function that applies the session's. */
function shareEnvironment(): (changes: string) => void {
  const { env } = process

  const report = (name: string | symbol, isDone: boolean) => {
    if (typeof name !== 'string') return isDone

    session.reportVariable(name, Object.hasOwn(env, name) ? env[name] : undefined)
    return isDone
  }
  process.env = new Proxy(env, {
    set: (_, name, value) => report(name, Reflect.set(env, name, value)),
    deleteProperty: (_, name) => report(name, Reflect.deleteProperty(env, name)),
  })
  return (changes) => {
    for (const { name, value } of JSON.parse(changes) as { name: string; value?: string }[]) {
      if (value === undefined) delete env[name]
      else env[name] = value
    }
  }
}

/** V8 cannot mark a proxy, and need not: it never clones one. undici marks all its objects. */
function skipMarkingProxies(): void {
  const threads = require('node:worker_threads')
  const mark = threads.markAsUncloneable
  if (mark) threads.markAsUncloneable = (value: object) => (remotes.has(value) ? undefined : mark(value))
}

hideOrigin()
skipMarkingProxies()
forwardOutput()
session.offer({
  ...moduleServices(session.codec),
  changeEnvironment: shareEnvironment(),
  changeDirectory: (directory: string) => process.chdir(directory),
})
process.on('uncaughtException', (error) => session.tell('uncaught', error))
process.on('unhandledRejection', (reason) => session.tell('unhandled', reason))
process.on('beforeExit', () => session.rest())
