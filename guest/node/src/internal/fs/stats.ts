import { type Metadata, readEntries, stats, type Target } from 'cellar:native'
import { defineHidden, named } from '../define'
import { warnDeprecated } from '../process/warnings'
import { constants } from './constants'

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK } = constants

/** In the order of the `UV_DIRENT_` constants. */
const entryTypes = [0, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK]
const entryType = Symbol('type')

/** Each test is written for its class, since a walk calls them for every file. */
function addTypeTests(prototype: object, testFor: (bits: number) => () => boolean): void {
  const names = 'File Directory SymbolicLink FIFO Socket CharacterDevice BlockDevice'.split(' ')
  for (const [index, name] of names.entries()) {
    defineHidden(prototype, `is${name}`, named(`is${name}`, testFor(entryTypes[index + 1])))
  }
}

export class Dirent {
  declare name: string | Buffer
  declare parentPath: string
  declare [entryType]: number

  constructor(name: string | Buffer, type: number, parentPath: string) {
    this.name = name
    this.parentPath = parentPath
    this[entryType] = type
  }
}

addTypeTests(Dirent.prototype, (bits) => {
  const type = entryTypes.indexOf(bits)
  return function (this: Dirent) {
    return this[entryType] === type
  }
})

/** The `UV_DIRENT_` constant for a mode's type bits, shifted down. */
const typeByBits = Array.from({ length: 16 }, (_, bits) => Math.max(entryTypes.indexOf(bits << 12), 0))

export const makeDirent = (name: string | Buffer, bits: number, parentPath: string) =>
  new Dirent(name, typeByBits[bits >> 12], parentPath)

export const listDirents = (path: string) => readEntries(path, Dirent.prototype, entryType) as Dirent[]

abstract class StatsBase {
  declare mode: number | bigint
  declare isSymbolicLink: () => boolean
}

addTypeTests(
  StatsBase.prototype,
  (bits) =>
    function (this: StatsBase) {
      return (Number(this.mode) & S_IFMT) === bits
    },
)

const times = ['atime', 'mtime', 'ctime', 'birthtime'] as const

// Dates are made on first use, as most callers want none.
for (const name of times) {
  const keep = (stats: object, value: unknown) => {
    defineHidden(stats, name, value)
    return value
  }
  Object.defineProperty(StatsBase.prototype, name, {
    enumerable: true,
    configurable: true,
    get() {
      return keep(this, new Date(Math.round(Number(this[`${name}Ms`]))))
    },
    set(value) {
      keep(this, value)
    },
  })
}

const fieldNames = 'dev mode nlink uid gid rdev blksize ino size blocks atimeMs mtimeMs ctimeMs birthtimeMs'

export function Stats(...values: number[]): StatsBase {
  warnDeprecated('DEP0180', 'fs.Stats constructor is deprecated.')
  const fields = fieldNames.split(' ').map((name, index) => [name, values[index]])
  return Object.setPrototypeOf(Object.fromEntries(fields), (new.target ?? Stats).prototype)
}
Object.setPrototypeOf(Stats.prototype, StatsBase.prototype)

class BigIntStats extends StatsBase {}

/** Throws an `OsError`. */
export const statsOf = (target: Target, followLink: boolean) =>
  stats(target, followLink, Stats.prototype) as Metadata & StatsBase

/** `undefined` when there is nothing that can be looked at. */
export function probe(path: string, followLink: boolean): Metadata | undefined {
  try {
    return statsOf(path, followLink)
  } catch {
    return undefined
  }
}

/** The `S_IF…` constant of a file, or 0 for none. */
export const typeOf = (metadata: Metadata | undefined) => (metadata?.mode ?? 0) & S_IFMT

export const isFolder = (metadata: Metadata | undefined) => typeOf(metadata) === S_IFDIR

export function toBigIntStats(metadata: Metadata): StatsBase {
  const exact = new BigIntStats()
  for (const [name, value] of Object.entries(metadata)) Reflect.set(exact, name, BigInt(Math.floor(value)))
  for (const name of times) {
    const time = metadata[`${name}Ms`]
    const whole = Math.floor(time)
    Reflect.set(exact, `${name}Ns`, BigInt(whole) * 1_000_000n + BigInt(Math.floor((time - whole) * 1e6)))
  }
  return exact
}
