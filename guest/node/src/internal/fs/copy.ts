// `cp`. The walk is a generator that yields each answer of the filter, so that one implementation
// serves the blocking form and the form that awaits it.

import type * as native from 'cellar:native'
import { describeType, incompatibleOptions, typeError } from '../errors'
import { inNode } from '../forward'
import { hostPath } from '../path/flavours'
import { validateBoolean, validateFunction, validateObject } from '../validate'
import { toModeBits, toPath } from './arguments'
import { constants } from './constants'
import { chmodSync, readlinkSync, symlinkSync, unlinkSync, utimesSync } from './entries'
import { attempt, type Refusal, systemError } from './errors'
import { isGarbled, mkdirSync, readdirSync } from './folders'
import { later } from './later'
import { isFolder, probe, statsOf, typeOf } from './stats'
import { copyFileSync } from './whole-files'

const defaults = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
}

type Options = typeof defaults & {
  mode?: number
  filter?: (source: string, destination: string) => unknown
  /** In the async forms, `errorOnExist` holds for folders too. */
  isAsync?: boolean
}

const refusals = {
  ERR_FS_CP_EINVAL: ['EINVAL', 'Invalid src or dest'],
  ERR_FS_CP_EEXIST: ['EEXIST', 'Target already exists'],
  ERR_FS_CP_DIR_TO_NON_DIR: ['EISDIR', 'Cannot overwrite non-directory with directory'],
  ERR_FS_CP_NON_DIR_TO_DIR: ['ENOTDIR', 'Cannot overwrite directory with non-directory'],
  ERR_FS_CP_FIFO_PIPE: ['EINVAL', 'Cannot copy a FIFO pipe'],
  ERR_FS_CP_SOCKET: ['EINVAL', 'Cannot copy a socket file'],
  ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY: ['EINVAL', 'Cannot overwrite symlink in subdirectory of self'],
  ERR_FS_EISDIR: ['EISDIR', 'Path is a directory'],
} satisfies Record<string, [Refusal['code'], string]>

function refuse(reason: keyof typeof refusals, message: string, path: string): never {
  const [code, summary] = refusals[reason]
  throw systemError(reason, summary, { message, path, syscall: 'cp', code })
}

function toCopyOptions(given: unknown = {}): Options {
  validateObject(given, 'options')
  const options: Options = { ...defaults, ...given }
  for (const name of Object.keys(defaults)) validateBoolean(Reflect.get(options, name), `options.${name}`)
  toModeBits(options.mode)
  if (options.filter !== undefined) validateFunction(options.filter, 'options.filter')
  if (options.dereference && options.verbatimSymlinks)
    throw incompatibleOptions('dereference', 'verbatimSymlinks')
  return options
}

function checkPair(
  from: string,
  to: string,
  source: native.Metadata,
  existing: native.Metadata | undefined,
): void {
  if (existing?.ino && existing.ino === source.ino && existing.dev === source.dev) {
    refuse('ERR_FS_CP_EINVAL', 'src and dest cannot be the same', to)
  }
  if (existing && isFolder(source) && !isFolder(existing)) {
    refuse('ERR_FS_CP_DIR_TO_NON_DIR', `cannot overwrite non-directory ${to} with directory ${from}`, to)
  }
  if (isFolder(existing) && !isFolder(source)) {
    refuse('ERR_FS_CP_NON_DIR_TO_DIR', `cannot overwrite directory ${to} with non-directory ${from}`, to)
  }
}

/** Compares files and not names, so that a link cannot lead the copy into its own source. */
function checkNotInside(from: string, to: string, source: native.Metadata): void {
  const { dirname, resolve } = hostPath()
  for (let path = resolve(to); path !== dirname(path); path = dirname(path)) {
    const parent = probe(dirname(path), true)
    if (parent?.ino && parent.ino === source.ino && parent.dev === source.dev) {
      refuse('ERR_FS_CP_EINVAL', `cannot copy ${from} to a subdirectory of self ${to}`, to)
    }
  }
}

function copyFile(
  from: string,
  to: string,
  source: native.Metadata,
  exists: boolean,
  options: Options,
): void {
  if (exists && !options.force) {
    if (options.errorOnExist) refuse('ERR_FS_CP_EEXIST', `${to} already exists`, to)
    return
  }
  if (exists) unlinkSync(to)
  copyFileSync(from, to, options.mode)
  if (options.preserveTimestamps) utimesSync(to, source.atimeMs / 1000, source.mtimeMs / 1000)
}

function copyLink(from: string, to: string, existing: native.Metadata | undefined, options: Options): void {
  const { dirname, resolve, sep } = hostPath()
  const contents = readlinkSync(from) as string
  const target = resolve(dirname(from), contents)
  if (typeOf(existing) === constants.S_IFLNK) {
    const replaced = resolve(dirname(to), readlinkSync(to) as string)
    if (target === replaced && !options.isAsync) return
    const holds = (outer: string, inner: string) => (inner + sep).startsWith(outer + sep)
    if (isFolder(probe(from, true)) && holds(target, replaced)) {
      refuse('ERR_FS_CP_EINVAL', `cannot copy ${target} to a subdirectory of self ${replaced}`, to)
    }
    if (isFolder(probe(to, true)) && holds(replaced, target)) {
      refuse('ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY', `cannot overwrite ${replaced} with ${target}`, to)
    }
    unlinkSync(to)
  }
  symlinkSync(options.verbatimSymlinks ? contents : target, to)
}

function* copyEntry(
  from: string,
  to: string,
  options: Options,
  isRoot: boolean,
): Generator<unknown, void, unknown> {
  if (options.filter && !(yield options.filter(from, to))) return
  const { dirname, join } = hostPath()
  const source = attempt(
    () => statsOf(from, options.dereference),
    options.dereference ? 'stat' : 'lstat',
    from,
  )
  const existing = probe(to, options.dereference)
  checkPair(from, to, source, existing)
  if (isRoot && isFolder(source)) checkNotInside(from, to, source)
  if (isFolder(source) && !options.recursive)
    refuse('ERR_FS_EISDIR', `${from} is a directory (not copied)`, from)
  if (isRoot) mkdirSync(dirname(to), { recursive: true })
  const type = typeOf(source)
  if (type === constants.S_IFIFO) refuse('ERR_FS_CP_FIFO_PIPE', `cannot copy a FIFO pipe: ${to}`, to)
  if (type === constants.S_IFSOCK) refuse('ERR_FS_CP_SOCKET', `cannot copy a socket file: ${to}`, to)
  if (type === constants.S_IFLNK) return copyLink(from, to, existing, options)
  if (type !== constants.S_IFDIR) return copyFile(from, to, source, existing !== undefined, options)
  if (!existing) mkdirSync(to)
  else if (options.isAsync && options.errorOnExist && !options.force)
    refuse('ERR_FS_CP_EEXIST', `${to} already exists`, to)
  const names = readdirSync(from) as string[]
  if (!options.filter && names.some(isGarbled)) inNode('fs').cpSync(from, to, options)
  else for (const name of names) yield* copyEntry(join(from, name), join(to, name), options, false)
  if (!existing) chmodSync(to, source.mode & 0o7777)
}

function walk(source: unknown, destination: unknown, given: unknown, isAsync: boolean) {
  const options = { ...toCopyOptions(given), isAsync }
  return copyEntry(toPath(source, 'src'), toPath(destination, 'dest'), options, true)
}

export function cpSync(source: unknown, destination: unknown, options?: unknown): void {
  const steps = walk(source, destination, options, false)
  for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
    if (step.value instanceof Promise) {
      const message = `Expected boolean to be returned from the "filter" function but got ${describeType(step.value)}.`
      throw typeError('ERR_INVALID_RETURN_VALUE', message)
    }
  }
}

/** Not an async function, so that bad arguments throw at once. */
export function cp(source: unknown, destination: unknown, options?: unknown): Promise<void> {
  const steps = walk(source, destination, options, true)
  return later(() => steps.next()).then(async (first) => {
    for (let step = first; !step.done; ) step = steps.next(await step.value)
  })
}
