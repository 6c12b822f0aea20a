// Blocking calls on a file's name and attributes.

import * as native from 'cellar:native'
import { named } from '../define'
import { unsupported } from '../errors'
import { hostPath } from '../path/flavours'
import { warnDeprecated } from '../process/warnings'
import { validateInteger, validateOneOf } from '../validate'
import { encodeName, toMode, toModeBits, toOptions, toPath, toTime } from './arguments'
import { constants } from './constants'
import { isStandard, withFile } from './descriptors'
import { attempt, codeOf, fileError } from './errors'
import { Stats, statsOf, toBigIntStats } from './stats'

interface StatOptions {
  bigint?: boolean
  throwIfNoEntry?: boolean
}

/** A walk calls these for every file, so the usual case goes straight to the native. */
function statMaker(name: string, followLink: boolean) {
  const { stats } = native
  const { prototype } = Stats
  return named(`${name}Sync`, (given: unknown, options?: StatOptions) => {
    const path = typeof given === 'string' ? given : toPath(given)
    try {
      const found = stats(path, followLink, prototype)
      return (options?.bigint ? toBigIntStats(found) : found) as ReturnType<typeof statsOf>
    } catch (error) {
      // A path with a null byte always fails, so it is checked only now.
      toPath(path)
      const code = codeOf(error)
      if (options?.throwIfNoEntry === false && (code === 'ENOENT' || code === 'ENOTDIR')) return undefined
      throw fileError(error, name, path)
    }
  })
}

export const statSync = statMaker('stat', true)
export const lstatSync = statMaker('lstat', false)

/** The session's input is like the null device, and its outputs are like pipes. */
function describeStandardStream(fd: number): native.Metadata {
  const device = statsOf(require('../../os').devNull, true)
  return fd === 0 ? device : Object.assign(device, { mode: constants.S_IFIFO | 0o600, rdev: 0 })
}

export function fstatSync(fd: unknown, options?: StatOptions) {
  const found = isStandard(fd)
    ? describeStandardStream(fd)
    : withFile(fd, 'fstat', (handle) => statsOf(handle, true))
  return options?.bigint ? toBigIntStats(found) : found
}

export function existsSync(path: unknown): boolean {
  try {
    native.access(typeof path === 'string' ? path : toPath(path), 0)
    return true
  } catch (error) {
    if (codeOf(error) === 'ERR_INVALID_ARG_TYPE')
      warnDeprecated('DEP0187', 'Passing invalid argument types to fs.existsSync is deprecated')
    return false
  }
}

export function accessSync(given: unknown, mode?: unknown): void {
  const path = toPath(given)
  attempt(() => native.access(path, toModeBits(mode)), 'access', path)
}

export function chmodSync(given: unknown, mode: unknown): void {
  const path = toPath(given)
  attempt(() => native.setMode(path, toMode(mode)), 'chmod', path)
}

export function fchmodSync(fd: unknown, mode: unknown): void {
  const bits = toMode(mode)
  withFile(fd, 'fchmod', (handle) => native.setMode(handle, bits))
}

/** The host cannot change an owner, and a descriptor means nothing to Node. Given an error, tar turns to `chown`. */
export function fchownSync(fd: unknown, uid: unknown, gid: unknown): void {
  validateInteger(uid, 'uid', -1, 2 ** 32 - 1)
  validateInteger(gid, 'gid', -1, 2 ** 32 - 1)
  const owner = withFile(fd, 'fchown', (handle) => statsOf(handle, true))
  const keeps = (id: number, present: number) => id === present || (id | 0) === -1
  if (!keeps(uid, owner.uid) || !keeps(gid, owner.gid)) throw unsupported('Changing an owner with fs.fchown')
}

export function utimesSync(given: unknown, accessed: unknown, modified: unknown): void {
  const path = toPath(given)
  attempt(() => native.setTimes(path, true, toTime(accessed), toTime(modified)), 'utime', path)
}

export function lutimesSync(given: unknown, accessed: unknown, modified: unknown): void {
  const path = toPath(given)
  attempt(() => native.setTimes(path, false, toTime(accessed), toTime(modified)), 'lutime', path)
}

export function futimesSync(fd: unknown, accessed: unknown, modified: unknown): void {
  withFile(fd, 'futime', (handle) => native.setTimes(handle, true, toTime(accessed), toTime(modified)))
}

export function unlinkSync(given: unknown): void {
  const path = toPath(given)
  attempt(() => native.unlink(path), 'unlink', path)
}

export function renameSync(oldPath: unknown, newPath: unknown): void {
  const [from, to] = [toPath(oldPath, 'oldPath'), toPath(newPath, 'newPath')]
  attempt(() => native.rename(from, to), 'rename', from, to)
}

export function linkSync(existingPath: unknown, newPath: unknown): void {
  const [from, to] = [toPath(existingPath, 'existingPath'), toPath(newPath, 'newPath')]
  attempt(() => native.hardLink(from, to), 'link', from, to)
}

export function symlinkSync(target: unknown, given: unknown, type?: unknown): void {
  validateOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined])
  const [contents, path] = [toPath(target, 'target'), toPath(given)]
  attempt(() => native.symlink(contents, path), 'symlink', contents, path)
}

export function readlinkSync(given: unknown, givenOptions?: unknown): string | Buffer {
  const [path, options] = [toPath(given), toOptions(givenOptions)]
  return encodeName(
    attempt(() => native.readLink(path), 'readlink', path),
    options,
  )
}

export function nativeRealpath(given: unknown, givenOptions?: unknown): string | Buffer {
  const [path, options] = [toPath(given), toOptions(givenOptions)]
  return encodeName(
    attempt(() => native.realPath(path), 'realpath', path),
    options,
  )
}

/** Node walks the path, and so blames the first part of it that is missing. */
function blameFirstMissing(path: string): void {
  const parent = hostPath().dirname(path)
  if (parent !== path) blameFirstMissing(parent)
  if (lstatSync(path)?.isSymbolicLink()) statSync(path)
}

export function realpathSync(given: unknown, options?: unknown): string | Buffer {
  const path = hostPath().resolve(toPath(given))
  toOptions(options)
  try {
    return nativeRealpath(path, options)
  } catch (error) {
    blameFirstMissing(path)
    throw error
  }
}
