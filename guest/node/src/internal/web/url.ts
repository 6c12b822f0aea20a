import { parseUrl, type UrlParts, updateUrl } from 'cellar:native'
import { missingArguments } from '../errors'
import { defineInterface, refuseCloning, toUsvString } from './interface'
import { link, URLSearchParams } from './search-params'

const settable = [
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const

function tryParse(count: number, input: unknown, base: unknown): UrlParts | undefined {
  if (count === 0) throw missingArguments('url')
  return parseUrl(toUsvString(input), base === undefined ? base : toUsvString(base))
}

export function invalidUrl(input: unknown, base?: unknown): Error {
  const error = Object.assign(new TypeError('Invalid URL'), { code: 'ERR_INVALID_URL', input: `${input}` })
  return base === undefined ? error : Object.assign(error, { base: `${base}` })
}

export interface URL extends Pick<UrlParts, (typeof settable)[number]> {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the static block defines these accessors
export class URL {
  #parts: UrlParts
  #params: URLSearchParams | undefined
  /** The query is written back on the next read, so that many appends cost one update. */
  #paramsChanged = false

  static {
    for (const part of settable) {
      const accessors: ThisType<URL> = {
        get [part]() {
          return this.#current()[part]
        },
        set [part](value: unknown) {
          this.#parts = updateUrl(this.#current().href, part, toUsvString(value))
          if (part === 'search') this.#resetParams()
        },
      }
      Object.defineProperties(URL.prototype, Object.getOwnPropertyDescriptors(accessors))
    }
  }

  constructor(input: unknown, base: unknown = undefined) {
    const parts = tryParse(arguments.length, input, base)
    if (parts === undefined) throw invalidUrl(input, base)
    this.#parts = parts
  }

  static canParse(input: unknown, base: unknown = undefined): boolean {
    return tryParse(arguments.length, input, base) !== undefined
  }

  static parse(input: unknown, base: unknown = undefined): URL | null {
    const parts = tryParse(arguments.length, input, base)
    return parts === undefined ? null : new URL(parts.href)
  }

  static createObjectURL(blob: unknown): string {
    return require('./object-urls').createObjectURL(blob)
  }

  static revokeObjectURL(url: unknown): void {
    if (arguments.length === 0) throw missingArguments('url')
    require('./object-urls').revokeObjectURL(url)
  }

  #current(): UrlParts {
    if (this.#paramsChanged) {
      this.#paramsChanged = false
      this.#parts = updateUrl(this.#parts.href, 'search', `${this.#params}`)
    }
    return this.#parts
  }

  #resetParams(): void {
    this.#paramsChanged = false
    if (this.#params) link.reset(this.#params, this.#parts.search)
  }

  get href(): string {
    return this.#current().href
  }

  set href(value: unknown) {
    this.#parts = new URL(value).#parts
    this.#resetParams()
  }

  get origin(): string {
    return this.#parts.origin
  }

  get searchParams(): URLSearchParams {
    if (this.#params === undefined) {
      this.#params = new URLSearchParams(this.#parts.search)
      link.watch(this.#params, () => {
        this.#paramsChanged = true
      })
    }
    return this.#params
  }

  toString(): string {
    return this.#current().href
  }

  toJSON(): string {
    return this.#current().href
  }
}

for (const name of ['canParse', 'parse', 'createObjectURL', 'revokeObjectURL']) {
  Object.defineProperty(URL, name, { enumerable: true })
}
refuseCloning(URL)
defineInterface(URL, ['href', 'origin', ...settable.slice(0, -1), 'searchParams', 'hash'])
