import type { Metadata } from 'cellar:native'
import { constants } from './constants'

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK } = constants

/** In the order of the `UV_DIRENT_` constants. */
const entryTypes = [0, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK]
const entryType = Symbol('type')
const typeBits = Symbol('typeBits')

abstract class FileType {
  abstract [typeBits](): number

  isFile(): boolean {
    return this[typeBits]() === S_IFREG
  }

  isDirectory(): boolean {
    return this[typeBits]() === S_IFDIR
  }

  isSymbolicLink(): boolean {
    return this[typeBits]() === S_IFLNK
  }

  isFIFO(): boolean {
    return this[typeBits]() === S_IFIFO
  }

  isSocket(): boolean {
    return this[typeBits]() === S_IFSOCK
  }

  isCharacterDevice(): boolean {
    return this[typeBits]() === S_IFCHR
  }

  isBlockDevice(): boolean {
    return this[typeBits]() === S_IFBLK
  }
}

export class Dirent extends FileType {
  declare name: string | Buffer
  declare parentPath: string
  declare [entryType]: number

  constructor(name: string | Buffer, type: number, parentPath: string) {
    super()
    this.name = name
    this.parentPath = parentPath
    this[entryType] = type
  }

  [typeBits](): number {
    return entryTypes[this[entryType]]
  }
}

export const makeDirent = (name: string | Buffer, bits: number, parentPath: string) =>
  new Dirent(name, entryTypes.indexOf(bits), parentPath)

abstract class StatsBase extends FileType {
  declare mode: number | bigint;

  [typeBits](): number {
    return Number(this.mode) & S_IFMT
  }
}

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

export class Stats extends StatsBase {}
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
