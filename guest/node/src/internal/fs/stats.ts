import type { Metadata } from 'cellar:native'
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

/** Turns a listing into entries, in place. */
export function toDirents([names, types]: [string[], number[]], parentPath: string): Dirent[] {
  const entries: unknown[] = names
  for (let index = 0; index < names.length; index++) {
    entries[index] = new Dirent(names[index], typeByBits[types[index] >> 12], parentPath)
  }
  return entries as Dirent[]
}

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

const times = { atime: 'accessed', mtime: 'modified', ctime: 'changed', birthtime: 'created' } as const

// Dates are made on first use, as most callers want none.
for (const name of Object.keys(times)) {
  const keep = (stats: object, value: unknown) => {
    Object.defineProperty(stats, name, { value, writable: true, enumerable: true, configurable: true })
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

function fieldsOf(metadata: Metadata) {
  return {
    dev: metadata.dev,
    mode: metadata.mode,
    nlink: metadata.nlink,
    uid: metadata.uid,
    gid: metadata.gid,
    rdev: metadata.rdev,
    blksize: metadata.blksize,
    ino: metadata.ino,
    size: metadata.size,
    blocks: metadata.blocks,
    atimeMs: metadata.accessed,
    mtimeMs: metadata.modified,
    ctimeMs: metadata.changed,
    birthtimeMs: metadata.created,
  }
}

const fieldNames = 'dev mode nlink uid gid rdev blksize ino size blocks atimeMs mtimeMs ctimeMs birthtimeMs'

export function Stats(...values: number[]): StatsBase {
  warnDeprecated('DEP0180', 'fs.Stats constructor is deprecated.')
  const fields = fieldNames.split(' ').map((name, index) => [name, values[index]])
  return Object.setPrototypeOf(Object.fromEntries(fields), (new.target ?? Stats).prototype)
}
Object.setPrototypeOf(Stats.prototype, StatsBase.prototype)

class BigIntStats extends StatsBase {}

export function makeStats(metadata: Metadata, options: { bigint?: boolean } | undefined): StatsBase {
  if (!options?.bigint) return Object.setPrototypeOf(fieldsOf(metadata), Stats.prototype)
  const stats = new BigIntStats()
  for (const [name, value] of Object.entries(fieldsOf(metadata)))
    Reflect.set(stats, name, BigInt(Math.floor(value)))
  for (const [name, field] of Object.entries(times)) {
    const whole = Math.floor(metadata[field])
    Reflect.set(
      stats,
      `${name}Ns`,
      BigInt(whole) * 1_000_000n + BigInt(Math.floor((metadata[field] - whole) * 1e6)),
    )
  }
  return stats
}
