import { workingDirectory } from 'cellar:native'
import { env } from '../process/env'
import { validateString } from '../validate'
import type { posix } from './posix'
import * as shared from './shared'

const drivePattern = /^[a-z]:/i
const sharePattern = /^\/\/([^/]+)\/+([^/]+)/

interface Root {
  /** `C:`, `\\server\share`, `\\?` or nothing. */
  device: string
  isAbsolute: boolean
  /** What follows the root, with slashes. */
  rest: string
}

function slash(path: string): string {
  validateString(path, 'path')
  return path.replaceAll('\\', '/')
}

const driveLength = (path: string) => (drivePattern.test(path) ? 2 : 0)

function splitRoot(path: string): Root {
  const slashed = slash(path)
  const share = sharePattern.exec(slashed)
  if (share === null) {
    const length = driveLength(path)
    return { device: path.slice(0, length), isAbsolute: slashed[length] === '/', rest: slashed.slice(length) }
  }
  const [whole, server, name] = share
  if (server === '.' || server === '?')
    return { device: `\\\\${server}`, isAbsolute: true, rest: slashed.slice(4) }
  return { device: `\\\\${server}\\${name}`, isAbsolute: true, rest: slashed.slice(whole.length) }
}

/** The length of the root as it was written, with the separator after it. */
function rootLength(slashed: string): number {
  const length = sharePattern.exec(slashed)?.[0].length ?? driveLength(slashed)
  return slashed[length] === '/' ? length + 1 : length
}

const tidy = (rest: string, isAbsolute: boolean) => shared.collapse(rest.split('/'), isAbsolute).join('\\')

/** Windows keeps a current folder for each drive. */
function currentFolder(device: string): string {
  if (device === '') return workingDirectory()
  const folder = env[`=${device}`] || workingDirectory()
  return folder[2] === '\\' && folder.slice(0, 2).toLowerCase() !== device.toLowerCase()
    ? `${device}\\`
    : folder
}

function resolve(...paths: string[]): string {
  let device = ''
  let rest = ''
  let isAbsolute = false
  for (let index = paths.length - 1; index >= -1 && !(isAbsolute && device); index--) {
    const path = index < 0 ? currentFolder(device) : paths[index]
    validateString(path, `paths[${index}]`)
    const root = splitRoot(path)
    if (path === '' || (root.device && device && root.device.toLowerCase() !== device.toLowerCase())) continue
    device ||= root.device
    if (!isAbsolute) rest = `${root.rest}/${rest}`
    isAbsolute ||= root.isAbsolute
  }
  return `${device}${isAbsolute ? '\\' : ''}${tidy(rest, isAbsolute)}` || '.'
}

function normalize(path: string): string {
  const { device, isAbsolute, rest } = splitRoot(path)
  let tail = tidy(rest, isAbsolute) || (isAbsolute ? '' : '.')
  if (tail !== '' && rest.endsWith('/')) tail += '\\'
  // A relative path must not come out looking like a drive.
  if (!isAbsolute && !device && (driveLength(tail) > 0 || `${rest}/`.includes(':/'))) return `.\\${tail}`
  return `${device}${isAbsolute ? '\\' : ''}${tail}`
}

function lastName(path: string): string {
  const [start, end] = shared.lastSegment(slash(path), driveLength(path))
  return path.slice(start, end)
}

export const win32: typeof posix = {
  resolve,
  normalize,
  isAbsolute: (path) => splitRoot(path).isAbsolute,

  join(...paths) {
    const parts = paths.map(slash).filter(Boolean)
    const joined = parts.join('/')
    // Only the first part may begin a network path.
    return normalize(/^\/\/[^/]/.test(parts[0] ?? '') ? joined : joined.replace(/^\/+/, '/'))
  },

  relative(from, to) {
    validateString(from, 'from')
    validateString(to, 'to')
    const target = resolve(to)
    const start = resolve(from).toLowerCase().split('\\').filter(Boolean)
    const end = target.split('\\').filter(Boolean)
    const count = shared.countShared(start, target.toLowerCase().split('\\').filter(Boolean))
    return count === 0 && start.length > 0 && end.length > 0
      ? target
      : shared.route(start, end, count).join('\\')
  },

  toNamespacedPath(path) {
    if (typeof path !== 'string' || path === '') return path
    const resolved = resolve(path)
    if (resolved.length <= 2) return path
    if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`
    return /^[a-z]:\\/i.test(resolved) ? `\\\\?\\${resolved}` : resolved
  },

  dirname: (path) => win32.parse(path).dir || '.',
  basename: (path, suffix) => shared.removeSuffix(path, lastName(path), suffix),
  extname: (path) => shared.extensionOf(lastName(path)),
  format: (parts) => shared.formatWith('\\', parts),

  parse(path) {
    const slashed = slash(path)
    return shared.parseAfterRoot(path, slashed, rootLength(slashed))
  },

  matchesGlob: (path, pattern) => shared.matchesGlobOn('win32', path, pattern),
  sep: '\\',
  delimiter: ';',
}
