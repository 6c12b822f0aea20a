// File descriptors: the numbers that programs hold, and the host's handles behind them.

import { type Handle, open, release, stat, watch } from 'cellar:native'
import { unsupported } from '../errors'
import { validateInteger } from '../validate'
import { toMode, toOpenFlags, toPath } from './arguments'
import { constants } from './constants'
import { attempt, badDescriptor, fileError } from './errors'

/** An error stands where a file was lost. */
const files = new Map<number, Handle | Error>()

// High enough that a variable with this value is unlikely to be anything but the descriptor.
let lastDescriptor = 70_000

const linkLoop = { code: 'ELOOP', errno: -40, description: 'too many symbolic links encountered' }

function typeAt(path: string, followLink: boolean): number | undefined {
  try {
    return stat(path, followLink).mode & constants.S_IFMT
  } catch {
    // Opening it will say what is wrong, if anything is.
    return undefined
  }
}

/** The flags that the host's `open` lacks. */
function checkFlags(path: string, flags: number): void {
  const { O_EXCL, O_NOFOLLOW, O_NONBLOCK, S_IFCHR, S_IFIFO, S_IFLNK } = constants
  if (flags & O_NOFOLLOW && !(flags & O_EXCL) && typeAt(path, false) === S_IFLNK) {
    throw fileError(linkLoop, 'open', path)
  }
  // It means nothing to a regular file.
  const type = flags & O_NONBLOCK ? typeAt(path, true) : undefined
  if (type === S_IFIFO || type === S_IFCHR) throw unsupported('Opening a pipe or device with O_NONBLOCK')
}

export function openHandle(path: unknown, flags: unknown, mode: unknown): Handle {
  const name = toPath(path)
  if (typeof flags === 'number') checkFlags(name, flags)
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
