import { defineHidden, named, promisifyCustom, resultNames } from './internal/define'
import { forward } from './internal/forward'
import { toPath, toTime } from './internal/fs/arguments'
import { constants } from './internal/fs/constants'
import * as contents from './internal/fs/contents'
import { Dir } from './internal/fs/dir'
import * as entries from './internal/fs/entries'
import { makeTemporaryFolder, readdirSync } from './internal/fs/folders'
import { callbackForm, callbackFormOfPromise, later, laterUnlessAborted } from './internal/fs/later'
import { globSync, loadCopy, pathOperations } from './internal/fs/operations'
import { Dirent, Stats } from './internal/fs/stats'
import { ReadStream, WriteStream } from './internal/fs/streams'
import { appendFileSync, readFileSync, signalIn, writeFileSync } from './internal/fs/whole-files'
import { warnDeprecated } from './internal/process/warnings'
import { onNextTurn } from './internal/timers'
import { validateFunction } from './internal/validate'

import promises = require('./fs/promises')

const fs: Record<string, unknown> = {}

for (const [name, operation] of Object.entries({
  ...pathOperations,
  fchmod: entries.fchmodSync,
  fchown: entries.fchownSync,
  fdatasync: contents.fdatasyncSync,
  fstat: entries.fstatSync,
  fsync: contents.fsyncSync,
  ftruncate: contents.ftruncateSync,
  futimes: entries.futimesSync,
  glob: globSync,
  open: contents.openSync,
  readdir: readdirSync,
  realpath: entries.realpathSync,
})) {
  fs[name] = callbackForm(name, operation)
  fs[`${name}Sync`] = operation
}

Object.assign(fs.realpath as object, { native: callbackForm('native', entries.nativeRealpath) })
Object.assign(fs.realpathSync as object, { native: entries.nativeRealpath })

for (const [name, operation, optionsIndex] of [
  ['readFile', readFileSync, 1],
  ['writeFile', writeFileSync, 2],
  ['appendFile', appendFileSync, 2],
] as const) {
  const atOnce = callbackForm(name, operation)
  const abortable = callbackFormOfPromise(name, (...args: [unknown, unknown, unknown]) =>
    laterUnlessAborted(signalIn(args[optionsIndex]), () => operation(...args)),
  )
  fs[name] = named(name, (...args: unknown[]) => (signalIn(args[optionsIndex]) ? abortable : atOnce)(...args))
  fs[`${name}Sync`] = operation
}

// These call back with a count and the caller's buffer.
for (const [name, operation, names] of [
  ['read', contents.readSync, ['bytesRead', 'buffer']],
  ['readv', contents.readvSync, ['bytesRead', 'buffers']],
  ['write', contents.writeSync, ['bytesWritten', 'buffer']],
  ['writev', contents.writevSync, ['bytesWritten', 'buffers']],
] as const) {
  const withData = (fd: unknown, data: unknown, ...rest: unknown[]) => [operation(fd, data, ...rest), data]
  const form = callbackForm(
    name,
    name === 'read' ? contents.readInto : withData,
    (results: unknown[]) => results,
  )
  defineHidden(form, resultNames, names)
  fs[name] = form
  fs[`${name}Sync`] = operation
}

const closeWithCallback = callbackForm('close', contents.closeSync)

function throwIfFailed(error: unknown): void {
  if (error) throw error
}

function exists(path: unknown, callback: unknown): void {
  validateFunction(callback, 'cb')
  const found = entries.existsSync(path)
  onNextTurn(() => callback(found))
}
defineHidden(
  exists,
  promisifyCustom,
  named('exists', (path: unknown) => later(() => entries.existsSync(path))),
)

// Not arrow functions, because some programs call them with `new`.
function createReadStream(path: unknown, options?: unknown) {
  return ReadStream(path, options)
}

function createWriteStream(path: unknown, options?: unknown) {
  return WriteStream(path, options)
}

for (const name of ['F_OK', 'R_OK', 'W_OK', 'X_OK'] as const) {
  const get = () => {
    warnDeprecated('DEP0176', `fs.${name} is deprecated, use fs.constants.${name} instead`)
    return constants[name]
  }
  Object.defineProperty(fs, name, { get })
}

Object.assign(fs, {
  _toUnixTimestamp: (time: unknown) => toTime(time) / 1000,
  close: (fd: unknown, callback: unknown = throwIfFailed) => closeWithCallback(fd, callback),
  closeSync: contents.closeSync,
  cp: callbackFormOfPromise('cp', (from: unknown, to: unknown, options: unknown) =>
    loadCopy().cp(from, to, options),
  ),
  cpSync: (from: unknown, to: unknown, options?: unknown) => loadCopy().cpSync(from, to, options),
  createReadStream,
  createWriteStream,
  exists,
  existsSync: entries.existsSync,

  mkdtempDisposableSync(prefix: unknown, options?: unknown) {
    const folder = makeTemporaryFolder(prefix, options)
    return { ...folder, [Symbol.dispose]: folder.remove }
  },

  async openAsBlob(path: unknown, options?: { type?: string }) {
    return new (require('./internal/web/blob').Blob)([readFileSync(toPath(path))], options)
  },

  ...forward('fs', 'chown chownSync lchown lchownSync statfs statfsSync unwatchFile watch watchFile'),
  Dir,
  Dirent,
  Stats,
  ReadStream,
  WriteStream,
  FileReadStream: ReadStream,
  FileWriteStream: WriteStream,
  constants,
  promises,
})

export = fs
