// Loads modules for the session.

import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { types } from 'node:util'
import type { Codec } from '../internal/bridge/codec'
import type { Services } from '../internal/bridge/peer'
import { remotes } from '../internal/bridge/remote'

type Exports = Record<string, unknown>

const requireModule = createRequire(process.execPath)
/** The modules that `require` cannot load. */
const imported = new Map<string, Exports>()

const isObject = (value: unknown): value is Exports => Object(value) === value

function read(object: Exports, key: string): unknown {
  try {
    return object[key]
  } catch {
    // As in an import, a getter that throws gives `undefined`.
    return undefined
  }
}

function namespace(id: string): Exports {
  const exports: unknown = imported.get(id) ?? requireModule(id)
  const names = isObject(exports) ? Object.keys(exports) : []
  const named = Object.fromEntries(names.map((name) => [name, read(exports as Exports, name)]))
  if (!types.isModuleNamespaceObject(exports)) return { ...named, default: exports }
  // `require` adds this to a module that has a default export.
  if (!imported.has(id) && 'default' in named) delete named.__esModule
  return named
}

export function moduleServices(codec: Codec): Services {
  return {
    /** False if the module must be imported later. */
    load(id: string, isImport: boolean): boolean {
      try {
        if (!isImport || !imported.has(id)) requireModule(id)
        return true
      } catch (error) {
        const code = (error as NodeJS.ErrnoException | undefined)?.code
        if (isImport && (code === 'ERR_REQUIRE_ASYNC_MODULE' || code === 'ERR_REQUIRE_ESM')) return false
        throw error
      }
    },

    importLater(id: string, done: (...failure: unknown[]) => void): void {
      import(pathToFileURL(id).href).then((exports) => {
        imported.set(id, exports)
        done()
      }, done)
    },

    /** For an import, names and values in turn. */
    exports: (id: string, isImport: boolean) =>
      isImport ? Object.entries(namespace(id)).flat() : requireModule(id),

    /** The id of the object at each path, or `null`. */
    locate(id: string, isImport: boolean, paths: string): unknown[] {
      const root: unknown = isImport ? namespace(id) : requireModule(id)
      return (JSON.parse(paths) as string[][]).map((path) => {
        const found = path.reduce((value, key) => (isObject(value) ? read(value, key) : undefined), root)
        return isObject(found) && !remotes.has(found) ? codec.reference(found)[1] : null
      })
    },
  }
}
