// The program of the bridge's Node process. The build bundles it into `internal/bridge/program`.

import { Readable, Writable } from 'node:stream'
import { StringDecoder } from 'node:string_decoder'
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
    const decoder = new StringDecoder()
    const write = (chunk: Buffer, _encoding: string, done: () => void) => {
      session.print(channel, decoder.write(chunk))
      done()
    }
    replace(channel, new Writable({ write }), fd)
  }
}

/** Applies only what the session has changed, so that what packages have set here stays. */
function followEnvironment(): (variables: string) => void {
  let known = new Map(Object.entries(process.env))
  return (variables) => {
    const now = new Map<string, string>(JSON.parse(variables))
    for (const name of known.keys()) if (!now.has(name)) delete process.env[name]
    for (const [name, value] of now) if (known.get(name) !== value) process.env[name] = value
    known = now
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
  changeEnvironment: followEnvironment(),
  changeDirectory: (directory: string) => process.chdir(directory),
})
process.on('uncaughtException', (error) => session.tell('uncaught', error))
process.on('unhandledRejection', (reason) => session.tell('unhandled', reason))
process.on('beforeExit', () => session.rest())
