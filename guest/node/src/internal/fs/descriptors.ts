// File descriptors: the numbers that programs hold, and the host's handles behind them.

import { commandLine, type Handle, open, platform, release, watch } from 'cellar:native'
import { unsupported } from '../errors'
import { validateInteger } from '../validate'
import { toMode, toOpenFlags, toPath } from './arguments'
import { constants } from './constants'
import { attempt, badDescriptor, fileError } from './errors'
import { statsOf } from './stats'

/** An error stands where a file was lost. */
const files = new Map<number, Handle | Error>()

// High enough that a variable with this value is unlikely to be anything but the descriptor.
let lastDescriptor = 70_000

const linkLoop = { code: 'ELOOP', errno: -40, description: 'too many symbolic links encountered' }
const notFolder = { code: 'ENOTDIR', errno: -20, description: 'not a directory' }

function typeAt(path: string, followLink: boolean): number | undefined {
  try {
    return statsOf(path, followLink).mode & constants.S_IFMT
  } catch {
    // Opening it will say what is wrong, if anything is.
    return undefined
  }
}

/** The flags that the host's `open` lacks. */
function checkFlags(path: string, flags: number): void {
  const { O_DIRECTORY, O_EXCL, O_NOFOLLOW, O_NONBLOCK, S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK } = constants
  if (flags & O_NOFOLLOW && !(flags & O_EXCL) && typeAt(path, false) === S_IFLNK) {
    throw fileError(linkLoop, 'open', path)
  }
  if (flags & O_DIRECTORY && (typeAt(path, true) ?? S_IFDIR) !== S_IFDIR)
    throw fileError(notFolder, 'open', path)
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

/** Only a script that `cellar run` was given has the process's input. Elsewhere it may carry the protocol. */
export const hasInput = () => commandLine().length > 0 && platform().os !== 'win32'

let input: number | undefined

/** The descriptor behind 0, or none if the input is empty. */
export function inputDescriptor(): number | undefined {
  if (!hasInput()) return undefined
  if (typeof files.get(input ?? 0) !== 'number') input = adopt(openHandle('/dev/stdin', 'r', undefined))
  return input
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
  if (fd === 0 || fd === 1 || fd === 2) return
  const file = lookUp(fd, 'close')
  files.delete(fd as number)
  if (typeof file === 'number') release(file)
}
