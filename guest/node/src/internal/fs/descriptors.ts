// File descriptors: the numbers that programs hold, and the host's handles behind them.

import { type Handle, open, release, stat, watch } from 'cellar:native'
import { validateInteger } from '../validate'
import { toMode, toOpenFlags, toPath } from './arguments'
import { constants } from './constants'
import { attempt, badDescriptor, fileError } from './errors'

/** An error stands where a file was lost. */
const files = new Map<number, Handle | Error>()

// High enough that a variable with this value is unlikely to be anything but the descriptor.
let lastDescriptor = 70_000

const linkLoop = { code: 'ELOOP', errno: -40, description: 'too many symbolic links encountered' }

function isLink(path: string): boolean {
  try {
    return (stat(path, false).mode & constants.S_IFMT) === constants.S_IFLNK
  } catch {
    // Opening it will say what is wrong, if anything is.
    return false
  }
}

export function openHandle(path: unknown, flags: unknown, mode: unknown): Handle {
  const name = toPath(path)
  const refusesLinks =
    typeof flags === 'number' && flags & constants.O_NOFOLLOW && !(flags & constants.O_EXCL)
  if (refusesLinks && isLink(name)) throw fileError(linkLoop, 'open', name)
  return attempt(() => open(name, toOpenFlags(flags), toMode(mode, 0o666)), 'open', name)
}

export function adopt(handle: Handle, ...owners: unknown[]): number {
  const fd = ++lastDescriptor
  files.set(fd, handle)
  watch(handle, { kind: 'open file', owners: [fd, ...owners], lost: (error) => files.set(fd, error) })
  return fd
}

function lookUp(fd: unknown, syscall: string): Handle | Error {
  const file = files.get(fd as number)
  if (file !== undefined) return file
  validateInteger(fd, 'fd', 0, 2 ** 31 - 1)
  throw fileError(badDescriptor, syscall)
}

/** Calls a native on an open file. */
export function withFile<T>(fd: unknown, syscall: string, call: (handle: Handle) => T): T {
  const file = lookUp(fd, syscall)
  if (typeof file !== 'number') throw file
  return attempt(() => call(file), syscall)
}

/** Closing a lost file is no error, so that clean-up code does not hide what went wrong first. */
export function closeDescriptor(fd: unknown): void {
  const file = lookUp(fd, 'close')
  files.delete(fd as number)
  if (typeof file === 'number') release(file)
}
