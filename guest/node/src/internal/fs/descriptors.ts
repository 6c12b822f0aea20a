// File descriptors: the numbers that programs hold, and the host's handles behind them.

import { type Handle, isCommand, open, platform, release, sync, watch } from 'cellar:native'
import { unsupported } from '../errors'
import { validateInteger } from '../validate'
import { asksForSync, toMode, toOpenFlags, toPath } from './arguments'
import { constants } from './constants'
import { attempt, badDescriptor, fileError } from './errors'
import { probe, typeOf } from './stats'

/** An error stands where a file was lost. */
const files = new Map<number, Handle | Error>()

/** The descriptors that were opened with `O_SYNC`. */
const synced = new Set<unknown>()

/** These mean the session's streams, and not the host's, which may carry the protocol. */
export const standardStreams = new Map<unknown, number>()
for (const [fd, name] of ['stdin', 'stdout', 'stderr'].entries()) {
  for (const path of [`/dev/${name}`, `/dev/fd/${fd}`, `/proc/self/fd/${fd}`]) standardStreams.set(path, fd)
}

export const isStandard = (fd: unknown): fd is 0 | 1 | 2 => fd === 0 || fd === 1 || fd === 2

// High enough that a variable with this value is unlikely to be anything but the descriptor.
let lastDescriptor = 70_000

const linkLoop = { code: 'ELOOP', errno: -40, description: 'too many symbolic links encountered' }
const notFolder = { code: 'ENOTDIR', errno: -20, description: 'not a directory' }

const typeAt = (path: string, followLink: boolean) => typeOf(probe(path, followLink))

/** The flags that the host's `open` lacks. */
function checkFlags(path: string, flags: number): void {
  const { O_DIRECTORY, O_EXCL, O_NOFOLLOW, O_NONBLOCK, S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK } = constants
  if (flags & O_NOFOLLOW && !(flags & O_EXCL) && typeAt(path, false) === S_IFLNK) {
    throw fileError(linkLoop, 'open', path)
  }
  if (flags & O_DIRECTORY && (typeAt(path, true) || S_IFDIR) !== S_IFDIR)
    throw fileError(notFolder, 'open', path)
  // It means nothing to a regular file.
  const type = flags & O_NONBLOCK ? typeAt(path, true) : undefined
  if (type === S_IFIFO || type === S_IFCHR) throw unsupported('Opening a pipe or device with O_NONBLOCK')
}

function openOnHost(path: string, flags: unknown, mode: unknown, owners: unknown[]): number {
  if (typeof flags === 'number') checkFlags(path, flags)
  const handle = attempt(() => open(path, toOpenFlags(flags), toMode(mode, 0o666)), 'open', path)
  const fd = ++lastDescriptor
  files.set(fd, handle)
  if (asksForSync(flags) && typeAt(path, true) === constants.S_IFREG) synced.add(fd)
  watch(handle, { kind: 'open file', owners: [fd, ...owners], lost: (error) => files.set(fd, error) })
  return fd
}

/** `owners` are what the program holds besides the number, for the notice if the file is lost. */
export function openDescriptor(given: unknown, flags: unknown, mode: unknown, ...owners: unknown[]): number {
  const path = toPath(given)
  return standardStreams.get(path) ?? openOnHost(path, flags, mode, owners)
}

/** Only `cellar run` has the process's input. Elsewhere it may carry the protocol. */
export const hasInput = () => isCommand() && platform().os !== 'win32'

let input: number | undefined

/** The descriptor behind 0, or none if the input is empty. */
export function inputDescriptor(): number | undefined {
  if (!hasInput()) return undefined
  if (typeof files.get(input ?? 0) !== 'number') input = openOnHost('/dev/stdin', 'r', undefined, [])
  return input
}

/** The input for a child to inherit. A terminal is left out, since reading it would stop the child. */
export function inheritedInput(): number | undefined {
  const type = hasInput() && typeAt('/dev/stdin', true)
  return type === constants.S_IFIFO || type === constants.S_IFREG ? inputDescriptor() : undefined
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

/** Follows each write. */
export function syncIfAsked(fd: unknown): void {
  if (synced.has(fd)) withFile(fd, 'write', sync)
}

/** Closing a lost file is no error, so that clean-up code does not hide what went wrong first. */
export function closeDescriptor(fd: unknown): void {
  if (isStandard(fd)) return
  const file = lookUp(fd, 'close')
  files.delete(fd as number)
  synced.delete(fd)
  if (typeof file === 'number') release(file)
}
