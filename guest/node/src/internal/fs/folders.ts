// Blocking calls that make, list and remove folders.

import * as native from 'cellar:native'
import { inNode } from '../forward'
import { hostPath } from '../path/flavours'
import { warnDeprecated, warnOnce } from '../process/warnings'
import { validateBoolean, validateObject } from '../validate'
import { encodeName, type Options, toMode, toOptions, toPath } from './arguments'
import { constants } from './constants'
import { unlinkSync } from './entries'
import { attempt, codeOf, fileError, systemError } from './errors'
import { type Dirent, isFolder, listDirents, makeDirent, probe, statsOf } from './stats'

const { S_IFDIR, S_IFLNK } = constants

/** Gives the first folder that it had to make. */
function makeWithParents(path: string, mode: number, mayClimb = true): string | undefined {
  try {
    native.makeDirectory(path, mode)
    return path
  } catch (error) {
    const parent = hostPath().dirname(path)
    if (codeOf(error) === 'ENOENT' && mayClimb && parent !== path) {
      const first = makeWithParents(parent, mode)
      const last = makeWithParents(path, mode, false)
      return first ?? last
    }
    if (isFolder(probe(path, true))) return undefined
    throw error
  }
}

export function mkdirSync(given: unknown, options?: unknown): string | undefined {
  const { recursive = false, mode } = (
    typeof options === 'object' ? (options ?? {}) : { mode: options }
  ) as Options
  const path = toPath(given)
  validateBoolean(recursive, 'options.recursive')
  const bits = toMode(mode, 0o777)
  if (recursive) return attempt(() => makeWithParents(path, bits), 'mkdir', path)
  attempt(() => native.makeDirectory(path, bits), 'mkdir', path)
  return undefined
}

const nameCharacters = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'

export function mkdtempSync(given: unknown, givenOptions?: unknown): string | Buffer {
  const options = toOptions(givenOptions)
  const prefix = toPath(given, 'prefix')
  if (prefix.endsWith('X')) {
    const advice = 'For details see: https://nodejs.org/api/fs.html'
    warnOnce(`mkdtemp() templates ending with X are not portable. ${advice}`, 'Warning')
  }
  const random = new Uint8Array(6)
  for (;;) {
    native.fillRandom(random)
    const path = prefix + Array.from(random, (byte) => nameCharacters[byte % nameCharacters.length]).join('')
    try {
      native.makeDirectory(path, 0o700)
      return encodeName(path, options)
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw fileError(error, 'mkdtemp', `${prefix}XXXXXX`)
    }
  }
}

const scan = (path: string) => attempt(() => native.readDirectory(path), 'scandir', path)

/** When recursing, `readdirSync` takes the oldest waiting folder and `promises.readdir` the newest. */
export function list(
  given: unknown,
  givenOptions: unknown,
  take: 'shift' | 'pop',
): (string | Buffer | Dirent)[] {
  const options = toOptions(givenOptions)
  const root = toPath(given)
  const { recursive = false, withFileTypes } = options
  if (recursive !== null) validateBoolean(recursive, 'options.recursive')
  if (!recursive && !options.encoding)
    return withFileTypes ? attempt(() => listDirents(root), 'scandir', root) : scan(root)[0]
  const { join, sep } = hostPath()
  const found = []
  const waiting = [{ folder: root, prefix: '' }]
  for (let next = waiting.pop(); next !== undefined; next = waiting[take]()) {
    const { folder, prefix } = next
    const [names, types] = scan(folder)
    for (let index = 0; index < names.length; index++) {
      const name = names[index]
      const type = types[index]
      found.push(
        withFileTypes
          ? makeDirent(encodeName(name, options), type, folder)
          : encodeName(prefix + name, options),
      )
      if (!recursive || (type !== S_IFDIR && type !== S_IFLNK)) continue
      const path = join(folder, name)
      const mayFollow = take === 'shift' || !withFileTypes
      if (type === S_IFDIR || (mayFollow && isFolder(probe(path, true)))) {
        waiting.push({ folder: path, prefix: prefix + name + sep })
      }
    }
  }
  return found
}

export function readdirSync(path: unknown, options?: unknown) {
  return list(path, options, 'shift')
}

/** A name that is not UTF-8 cannot be given back to the host, so Node has to deal with its folder. */
export const isGarbled = (name: string) => name.includes('\ufffd')

/** Tries the folder itself first, so that one which cannot go, such as `.` or `link/`, is not emptied. */
function removeTree(path: string): void {
  try {
    native.removeDirectory(path)
    return
  } catch (error) {
    const code = codeOf(error)
    if (code !== 'ENOTEMPTY' && code !== 'EEXIST') throw fileError(error, 'rmdir', path)
  }
  const [names, types] = scan(path)
  if (names.some(isGarbled)) return void inNode('fs').rmSync(path, { recursive: true })
  const { sep } = hostPath()
  for (let index = 0; index < names.length; index++) {
    if (types[index] === S_IFDIR) removeTree(path + sep + names[index])
    else unlinkSync(path + sep + names[index])
  }
  rmdirSync(path)
}

export function rmdirSync(given: unknown, options?: Options): void {
  const path = toPath(given)
  if (options?.recursive) {
    const advice =
      'fs.rmdir(path, { recursive: true }) will be removed. Use fs.rm(path, { recursive: true }) instead'
    warnDeprecated('DEP0147', `In future versions of Node.js, ${advice}`)
  }
  if (options?.recursive && isFolder(attempt(() => statsOf(path, false), 'lstat', path))) removeTree(path)
  else attempt(() => native.removeDirectory(path), 'rmdir', path)
}

export function rmSync(given: unknown, options: { recursive?: boolean; force?: boolean } = {}): void {
  const path = toPath(given)
  validateObject(options, 'options')
  const { recursive = false, force = false } = options
  validateBoolean(recursive, 'options.recursive')
  validateBoolean(force, 'options.force')
  let metadata: native.Metadata
  try {
    metadata = statsOf(path, false)
  } catch (error) {
    if (force && (codeOf(error) === 'ENOENT' || (recursive && codeOf(error) === 'ENOTDIR'))) return
    throw fileError(error, 'lstat', path)
  }
  if (!isFolder(metadata)) unlinkSync(path)
  else if (recursive) removeTree(path)
  else
    throw systemError('ERR_FS_EISDIR', 'Path is a directory', {
      code: 'EISDIR',
      message: 'is a directory',
      path,
      syscall: 'rm',
    })
}

/** The result of `mkdtempDisposableSync`, less its way of disposal. */
export function makeTemporaryFolder(prefix: unknown, options: unknown) {
  const path = mkdtempSync(prefix, options)
  const absolute = hostPath().resolve(toPath(path))
  return { path, remove: () => rmSync(absolute, { recursive: true, force: true }) }
}
