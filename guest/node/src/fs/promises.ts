import { forward } from '../internal/forward'
import { constants } from '../internal/fs/constants'

import { nativeRealpath } from '../internal/fs/entries'
import { FileHandle } from '../internal/fs/file-handle'
import { list, makeTemporaryFolder } from '../internal/fs/folders'
import { later, promiseForm } from '../internal/fs/later'
import { globSync, loadCopy, pathOperations } from '../internal/fs/operations'
import { appendFile, readFile, writeFile } from '../internal/fs/whole-files-later'

const operations = {
  ...pathOperations,
  realpath: nativeRealpath,
  readdir: (path: unknown, options: unknown) => list(path, options, 'pop'),

  open(path: unknown, flags: unknown, mode: unknown) {
    return new FileHandle(path, flags, mode)
  },

  mkdtempDisposable(prefix: unknown, options: unknown) {
    const folder = makeTemporaryFolder(prefix, options)
    const remove = () => later(folder.remove)
    return { __proto__: null, path: folder.path, remove, [Symbol.asyncDispose]: remove }
  },
}

export = {
  ...Object.fromEntries(
    Object.entries(operations).map(([name, operation]) => [name, promiseForm(name, operation)]),
  ),
  readFile,
  writeFile,
  appendFile,

  async cp(source: unknown, destination: unknown, options?: unknown) {
    await loadCopy().cp(source, destination, options)
  },

  async *glob(patterns: unknown, options?: object) {
    yield* await later(() => globSync(patterns, options))
  },

  ...forward('fs/promises', 'chown lchown statfs watch'),
  constants,
}
