// What POSIX and Windows paths have in common, once the root is set aside.

import { validateObject, validateString } from '../validate'

export interface ParsedPath {
  root: string
  dir: string
  base: string
  ext: string
  name: string
}

/** Drops empty and `.` segments and applies `..`. Above a root there is nothing to climb to. */
export function collapse(segments: string[], isRooted: boolean): string[] {
  const kept: string[] = []
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index]
    if (segment === '' || segment === '.') continue
    if (segment !== '..') kept.push(segment)
    else if (kept.length > 0 && kept[kept.length - 1] !== '..') kept.pop()
    else if (!isRooted) kept.push(segment)
  }
  return kept
}

/** The bounds of the last segment at or after `floor`, in a path whose separators are slashes. */
export function lastSegment(path: string, floor: number): [start: number, end: number] {
  let end = path.length
  while (end > floor && path[end - 1] === '/') end--
  return [end === floor ? floor : Math.max(path.lastIndexOf('/', end - 1) + 1, floor), end]
}

export function extensionOf(base: string): string {
  const dot = base.lastIndexOf('.')
  return dot <= 0 || base === '..' ? '' : base.slice(dot)
}

export function removeSuffix(path: string, base: string, suffix: string | undefined): string {
  if (suffix === undefined) return base
  validateString(suffix, 'suffix')
  if (suffix === path) return ''
  return suffix !== base && base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base
}

/** `slashed` is `path` with every separator as a slash. */
export function parseAfterRoot(path: string, slashed: string, rootLength: number): ParsedPath {
  const root = path.slice(0, rootLength)
  const [start, end] = lastSegment(slashed, rootLength)
  const base = path.slice(start, end)
  const ext = extensionOf(base)
  const dir = start > rootLength ? path.slice(0, start - 1) : root
  return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) }
}

export function formatWith(separator: string, parts: Partial<ParsedPath>): string {
  validateObject(parts, 'pathObject')
  const { root, ext } = parts
  const dir = parts.dir || root
  const base = parts.base || `${parts.name || ''}${ext ? `${ext[0] === '.' ? '' : '.'}${ext}` : ''}`
  if (!dir) return base
  return dir === root ? dir + base : dir + separator + base
}

/** The segments that lead from one folder to another, given how many they share. */
export function route(from: string[], to: string[], shared: number): string[] {
  return new Array<string>(from.length - shared).fill('..').concat(to.slice(shared))
}

export function countShared(a: string[], b: string[]): number {
  let count = 0
  while (count < a.length && a[count] === b[count]) count++
  return count
}

export function matchesGlobOn(platform: 'linux' | 'win32', path: string, pattern: string): boolean {
  validateString(path, 'path')
  validateString(pattern, 'pattern')
  const { compileGlob } = require('./glob') as typeof import('./glob')
  return compileGlob(pattern, platform).match(path)
}
