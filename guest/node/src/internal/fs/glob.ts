import { platform, readDirectory, realPath } from 'cellar:native'
import type { Minimatch, ParseReturnFiltered } from 'minimatch'
import { invalidType } from '../errors'
import { hostPath } from '../path/flavours'
import { compileGlob } from '../path/glob'
import { validateBoolean, validateObject, validateString } from '../validate'
import { toPath } from './arguments'
import { constants } from './constants'
import { type Dirent, isFolder, makeDirent, probe, typeOf } from './stats'

const { S_IFDIR, S_IFLNK } = constants

interface Options {
  cwd?: unknown
  exclude?: unknown
  followSymlinks?: unknown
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
  readonly #followsLinks: boolean
  readonly #filter: ((entry: string | Dirent) => unknown) | undefined
  readonly #excluded: Minimatch[] = []
  readonly #found = new Map<string, number>()

  constructor({ cwd, exclude, followSymlinks, withFileTypes }: Options) {
    this.#root = cwd === undefined ? '.' : toPath(cwd, 'options.cwd')
    this.#withFileTypes = Boolean(withFileTypes)
    validateBoolean(followSymlinks ?? false, 'options.followSymlinks')
    this.#followsLinks = followSymlinks === true
    if (typeof exclude === 'function') this.#filter = (entry) => exclude(entry)
    else if (Array.isArray(exclude)) {
      this.#excluded = toPatterns(exclude, 'options.exclude').map((pattern) =>
        compileGlob(this.#path.resolve(this.#root, pattern), platform().os),
      )
    } else if (exclude !== undefined && exclude !== null) {
      throw invalidType('options.exclude', 'of type function or string[]', exclude)
    }
  }

  #isExcluded(path: string, ending: '' | '/'): boolean {
    return this.#excluded.some((glob) => glob.match(this.#path.resolve(this.#root, path) + ending))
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

  /** Whether a link leads to a folder that the search is already in. */
  #isCycle(link: string): boolean {
    const { dirname } = this.#path
    const target = realPath(this.#locate(link))
    for (let path = link; path !== dirname(path); path = dirname(path)) {
      if (realPath(this.#locate(dirname(path))) === target) return true
    }
    return false
  }

  /** A wildcard goes through a link only on request, and a name always does. */
  #canEnter(path: string, type: number, isNamed: boolean): boolean {
    if (type !== S_IFLNK) return type === S_IFDIR
    if (!isNamed && !this.#followsLinks) return false
    return isFolder(probe(this.#locate(path), true)) && (isNamed || !this.#isCycle(path))
  }

  /** The entry has matched the parts before `index`. A function is asked about a folder by its path. */
  #match(path: string, type: number, parts: ParseReturnFiltered[], index: number, isNamed = false): void {
    if (this.#isExcluded(path, '')) return
    if (index === parts.length) this.#found.set(path, type)
    else if (
      this.#canEnter(path, type, isNamed) &&
      !this.#isExcluded(path, '/') &&
      !this.#filter?.(this.#present(path, type))
    ) {
      this.#visit(path, type, parts, index)
    }
  }

  /** Below `**`, a function is also asked about each entry by its bare name. */
  #isFiltered(path: string, type: number, parts: ParseReturnFiltered[], index: number): boolean {
    if (!this.#filter || !parts.slice(0, index + 1).some((part) => typeof part === 'symbol')) return false
    return Boolean(this.#filter(this.#withFileTypes ? this.#present(path, type) : this.#path.basename(path)))
  }

  /** `folder` has matched the parts before `index`. */
  #visit(folder: string, type: number, parts: ParseReturnFiltered[], index: number): void {
    const part = parts[index]
    if (index === parts.length) this.#found.set(folder, type)
    else if (part === '' || part === '.') this.#visit(folder, type, parts, index + 1)
    else if (typeof part === 'string') {
      const path = this.#path.join(folder, part)
      const found = typeOf(probe(this.#locate(path), false))
      if (found && !this.#isFiltered(path, found, parts, index))
        this.#match(path, found, parts, index + 1, true)
    } else {
      if (typeof part === 'symbol') this.#visit(folder, type, parts, index + 1)
      this.#visitChildren(folder, parts, index)
    }
  }

  #visitChildren(folder: string, parts: ParseReturnFiltered[], index: number): void {
    const part = parts[index] as RegExp | symbol
    const isGlobstar = typeof part === 'symbol'
    const isLast = index === parts.length - 1
    const [names, types] = this.#children(folder)
    names.forEach((name, position) => {
      const type = types[position]
      const mayBeFolder = type === S_IFDIR || type === S_IFLNK
      if (isGlobstar ? name[0] === '.' || !(isLast || mayBeFolder) : !part.test(name)) return
      const path = this.#path.join(folder, name)
      if (this.#isFiltered(path, type, parts, index)) return
      const goesOn = isGlobstar && this.#canEnter(path, type, false)
      this.#match(path, type, parts, goesOn ? index : index + 1)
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
