import { joinPath, platform, workingDirectory } from 'cellar:native'
import { invalidType } from '../errors'
import { validateString } from '../validate'
import * as shared from './shared'

function currentFolder(): string {
  const folder = workingDirectory()
  if (folder[0] === '/' || platform().os !== 'win32') return folder
  const slashed = folder.replaceAll('\\', '/')
  return slashed.slice(slashed.indexOf('/'))
}

function resolve(...paths: string[]): string {
  let joined = ''
  for (let index = paths.length - 1; joined[0] !== '/' && index >= -1; index--) {
    const path = index < 0 ? currentFolder() : paths[index]
    if (typeof path !== 'string') validateString(path, `paths[${index}]`)
    if (path !== '') joined = joined === '' ? path : `${path}/${joined}`
  }
  const resolved = joinPath(joined) as string
  return resolved.length > 1 && resolved.endsWith('/') ? resolved.slice(0, -1) : resolved
}

function lastName(path: string): string {
  validateString(path, 'path')
  const bounds = shared.lastSegment(path, 0)
  return path.slice(bounds[0], bounds[1])
}

export const posix = {
  resolve,

  normalize(path: string): string {
    validateString(path, 'path')
    return joinPath(path) as string
  },

  isAbsolute(path: string): boolean {
    validateString(path, 'path')
    return path[0] === '/'
  },

  join(...paths: string[]): string {
    const joined = paths.length === 2 ? joinPath(paths[0], paths[1]) : joinPath(...paths)
    if (joined !== undefined) return joined
    throw invalidType(
      'path',
      'of type string',
      paths.find((path) => typeof path !== 'string'),
    )
  },

  relative(from: string, to: string): string {
    validateString(from, 'from')
    validateString(to, 'to')
    const start = resolve(from).split('/').filter(Boolean)
    const end = resolve(to).split('/').filter(Boolean)
    return shared.route(start, end, shared.countShared(start, end)).join('/')
  },

  toNamespacedPath: (path: string): string => path,

  dirname(path: string): string {
    validateString(path, 'path')
    const isRooted = path[0] === '/'
    const start = shared.lastSegment(path, 0)[0]
    if (start <= 1) return isRooted ? '/' : '.'
    return isRooted && start === 2 ? '//' : path.slice(0, start - 1)
  },

  basename: (path: string, suffix?: string): string => shared.removeSuffix(path, lastName(path), suffix),
  extname: (path: string): string => shared.extensionOf(lastName(path)),
  format: (parts: Partial<shared.ParsedPath>): string => shared.formatWith('/', parts),

  parse(path: string): shared.ParsedPath {
    validateString(path, 'path')
    return shared.parseAfterRoot(path, path, path[0] === '/' ? 1 : 0)
  },

  matchesGlob: (path: string, pattern: string): boolean => shared.matchesGlobOn('linux', path, pattern),
  sep: '/',
  delimiter: ':',
}
