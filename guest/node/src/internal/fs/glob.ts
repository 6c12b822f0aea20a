import { platform, readDirectory } from 'cellar:native'
import type { ParseReturnFiltered } from 'minimatch'
import { invalidType } from '../errors'
import { hostPath } from '../path/flavours'
import { compileGlob } from '../path/glob'
import { validateObject, validateString } from '../validate'
import { toPath } from './arguments'
import { constants } from './constants'
import { probe } from './entries'
import { isFolder } from './folders'
import { type Dirent, makeDirent } from './stats'

const { S_IFMT, S_IFDIR, S_IFLNK } = constants

interface Options {
  cwd?: unknown
  exclude?: unknown
  withFileTypes?: boolean
}

function toPatterns(given: unknown, name: string): string[] {
  if (!Array.isArray(given)) validateString(given, name)
  const patterns: unknown[] = [given].flat()
  for (const [index, pattern] of patterns.entries()) validateString(pattern, `${name}[${index}]`)
  return patterns as string[]
}

/** One search. It follows a pattern part by part, and so reads only folders that could match. */
class Search {
  readonly #path = hostPath()
  readonly #root: string
  readonly #withFileTypes: boolean
  readonly #excludes: (path: string, type: number) => boolean
  readonly #found = new Map<string, number>()

  constructor({ cwd, exclude, withFileTypes }: Options) {
    this.#root = cwd === undefined ? '.' : toPath(cwd, 'options.cwd')
    this.#withFileTypes = Boolean(withFileTypes)
    this.#excludes = this.#toExclusion(exclude)
  }

  #toExclusion(exclude: unknown): (path: string, type: number) => boolean {
    if (exclude === undefined || exclude === null) return () => false
    if (typeof exclude === 'function') return (path, type) => exclude(this.#present(path, type))
    if (!Array.isArray(exclude)) throw invalidType('options.exclude', 'of type function or string[]', exclude)
    const { resolve } = this.#path
    const globs = toPatterns(exclude, 'options.exclude').map((pattern) =>
      compileGlob(resolve(this.#root, pattern), platform().os),
    )
    return (path, type) =>
      globs.some((glob) => glob.match(resolve(this.#root, path) + (type === S_IFDIR ? '/' : '')))
  }

  #locate(path: string): string {
    return this.#path.isAbsolute(path) ? path : this.#path.join(this.#root, path)
  }

  #present(path: string, type: number): string | Dirent {
    if (!this.#withFileTypes) return path
    const located = this.#locate(path)
    return makeDirent(this.#path.basename(located), type, this.#path.dirname(located))
  }

  #children(path: string): [names: string[], types: number[]] {
    try {
      return readDirectory(this.#locate(path))
    } catch {
      // As in a shell, what cannot be listed has no matches.
      return [[], []]
    }
  }

  #isFolder(path: string, type: number): boolean {
    return type === S_IFDIR || (type === S_IFLNK && isFolder(probe(this.#locate(path), true)))
  }

  #enter(path: string, type: number, parts: ParseReturnFiltered[], index: number): void {
    if (!this.#excludes(path, type)) this.#visit(path, type, parts, index)
  }

  /** `path` has matched the parts before `index`. */
  #visit(path: string, type: number, parts: ParseReturnFiltered[], index: number): void {
    if (index === parts.length) {
      this.#found.set(path, type)
      return
    }
    if (!this.#isFolder(path, type)) return
    const part = parts[index]
    if (part === '' || part === '.') {
      this.#visit(path, type, parts, index + 1)
    } else if (typeof part === 'string') {
      const child = this.#path.join(path, part)
      const metadata = probe(this.#locate(child), false)
      if (metadata) this.#enter(child, metadata.mode & S_IFMT, parts, index + 1)
    } else {
      this.#visitChildren(path, type, parts, index)
    }
  }

  #visitChildren(path: string, type: number, parts: ParseReturnFiltered[], index: number): void {
    const part = parts[index] as RegExp | symbol
    const isGlobstar = typeof part === 'symbol'
    const isLast = index === parts.length - 1
    if (isGlobstar) this.#visit(path, type, parts, index + 1)
    const [names, types] = this.#children(path)
    names.forEach((name, position) => {
      const childType = types[position]
      const mayMatch = isGlobstar ? isLast || childType === S_IFDIR || childType === S_IFLNK : part.test(name)
      if (!mayMatch || (isGlobstar && name[0] === '.')) return
      // `**` goes on only into real folders, so a cycle of links cannot trap it.
      const next = isGlobstar && childType === S_IFDIR ? index : index + 1
      this.#enter(this.#path.join(path, name), childType, parts, next)
    })
  }

  run(patterns: string[]): (string | Dirent)[] {
    for (const pattern of patterns.filter(Boolean)) {
      for (const parts of compileGlob(pattern, platform().os).set) {
        const [first] = parts
        const isRooted = typeof first === 'string' && (first === '' || this.#path.isAbsolute(`${first}/`))
        this.#visit(isRooted ? first + this.#path.sep : '.', S_IFDIR, parts, isRooted ? 1 : 0)
      }
    }
    return Array.from(this.#found, ([path, type]) => this.#present(path, type))
  }
}

export function globSync(patterns: unknown, options: Options = {}): (string | Dirent)[] {
  validateObject(options, 'options')
  return new Search(options).run(toPatterns(patterns, 'patterns'))
}
