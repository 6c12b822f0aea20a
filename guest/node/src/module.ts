import * as native from 'cellar:native'
import { defineHidden, table } from './internal/define'
import { invalidValue, refusing, unsupported } from './internal/errors'
import { forward } from './internal/forward'
import { hostPath } from './internal/path/flavours'
import { fileURLToPath } from './internal/url/file'

const parameters = 'exports, require, module, __filename, __dirname'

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

const builtinModules = native.builtinModules()

const isBuiltin = (name: unknown) =>
  typeof name === 'string' &&
  (builtinModules.includes(name) || builtinModules.includes(name.replace(/^node:(?!node:)/, '')))

function createRequire(given: unknown): NodeJS.Require {
  const filename = toFilename(given)
  const isFolder = filename.endsWith('/') || filename.endsWith(hostPath().sep)
  return native.createRequire(isFolder ? `${filename}noop.js` : filename) as NodeJS.Require
}

type Parent = { filename?: string | null; paths?: string[] } | null | undefined

const requireOf = (parent: Parent) => createRequire(hostPath().resolve(parent?.filename ?? '_'))

function nodeModulePaths(from: string): string[] {
  const { basename, dirname, join, resolve } = hostPath()
  const paths = []
  for (let folder = resolve(from), below = ''; folder !== below; below = folder, folder = dirname(folder)) {
    if (basename(folder) !== 'node_modules') paths.push(join(folder, 'node_modules'))
  }
  return paths
}

/** For packages that run code of their own making as a module. The loader does not go through it. */
class Module {
  id: string
  path: string
  exports: unknown = {}
  filename: string | null = null
  loaded = false
  children: Module[] = []
  declare paths?: string[]

  constructor(id = '', parent?: Module) {
    this.id = id
    this.path = hostPath().dirname(id)
    defineHidden(this, 'parent', parent)
    parent?.children?.push(this)
  }

  require(id: string): unknown {
    return requireOf(this)(id)
  }

  _compile(code: string, filename: string): unknown {
    const body = Function(parameters, code.replace(/^#!/, '//'))
    const require = requireOf({ filename: this.filename ?? filename })
    return body.call(this.exports, this.exports, require, this, filename, hostPath().dirname(filename))
  }
}

/** Replacing one of these is how packages hook into Node's loader, which here would do nothing. */
function defineUnhookable(target: object, members: object): void {
  for (const [name, value] of Object.entries(members)) {
    const set = function (this: object, replacement: unknown) {
      if (this === target) throw unsupported(`Hooking into the loader by replacing ${name}`)
      Object.defineProperty(this, name, {
        value: replacement,
        writable: true,
        enumerable: true,
        configurable: true,
      })
    }
    Object.defineProperty(target, name, { get: () => value, set, enumerable: target === Module })
  }
}

defineUnhookable(Module.prototype, { require: Module.prototype.require, _compile: Module.prototype._compile })
defineUnhookable(Module, {
  _load: (id: string, parent: Parent) => requireOf(parent)(id),

  _resolveFilename(id: string, parent: Parent, _isMain?: boolean, options?: { paths?: string[] }): string {
    const searched = id[0] === '.' ? undefined : parent?.paths?.map((path) => hostPath().dirname(path))
    return requireOf(parent).resolve(id, { paths: options?.paths ?? searched })
  },
})

const compileCacheStatus = Object.freeze(table('FAILED=0 ENABLED=1 ALREADY_ENABLED=2 DISABLED=3'))

for (const name of ['register', 'registerHooks', 'runMain', 'syncBuiltinESMExports']) {
  Reflect.set(Module, name, refusing(name, `module.${name}`))
}

export = Object.assign(Module, {
  Module,
  builtinModules,
  isBuiltin,
  createRequire,
  globalPaths: [],
  wrap: (code: string) => `(function (${parameters}) { ${code}\n});`,
  _cache: requireOf({ filename: '/_' }).cache,
  _nodeModulePaths: nodeModulePaths,
  constants: Object.freeze({ compileCacheStatus }),
  // Loaded modules are saved with the heap, so there is no cache to keep.
  enableCompileCache: () => ({ status: compileCacheStatus.DISABLED }),
  flushCompileCache() {},
  getCompileCacheDir() {},
  ...forward('module', 'findPackageJSON SourceMap stripTypeScriptTypes'),
})
