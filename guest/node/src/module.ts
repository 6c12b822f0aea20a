import * as native from 'cellar:native'
import { invalidValue } from './internal/errors'
import { hostPath } from './internal/path/flavours'
import { fileURLToPath } from './internal/url/file'

function toFilename(given: unknown): string {
  if (typeof given === 'string' && hostPath().isAbsolute(given)) return given
  try {
    return fileURLToPath(given)
  } catch {
    throw invalidValue(
      'filename',
      given,
      'must be a file URL object, file URL string, or absolute path string',
    )
  }
}

export = {
  builtinModules: native.builtinModules(),

  isBuiltin: (name: unknown) =>
    typeof name === 'string' && native.builtinModules().includes(name.replace(/^node:/, '')),

  createRequire(given: unknown) {
    const filename = toFilename(given)
    const isFolder = filename.endsWith('/') || filename.endsWith(hostPath().sep)
    return native.createRequire(isFolder ? `${filename}noop.js` : filename)
  },
}
