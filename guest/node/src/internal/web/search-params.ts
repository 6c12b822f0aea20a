import { type InspectOptions, inspect } from 'cellar:native'
import { inspectCustom } from '../define'
import { invalidThis, missingArguments, typeError } from '../errors'
import { percentDecode, percentEncode } from '../url/percent'
import { defineInterface, nested, refuseCloning, toUsvString } from './interface'
import { list, makeIterable, withPair } from './pairs'

type Pair = [name: string, value: string]

const alsoEscaped = /[!'()~]/g

const decodePart = (text: string) => percentDecode(text.replaceAll('+', ' '))
const encodePart = (text: string) =>
  encodeURIComponent(text).replace(alsoEscaped, percentEncode).replaceAll('%20', '+')

function parse(query: string): Pair[] {
  const fields = (query[0] === '?' ? query.slice(1) : query).split('&').filter(Boolean)
  return fields.map((field) => {
    const equals = field.indexOf('=')
    return equals < 0
      ? [decodePart(field), '']
      : [decodePart(field.slice(0, equals)), decodePart(field.slice(equals + 1))]
  })
}

function toPair(item: unknown): Pair {
  const parts =
    Object(item) === item && typeof Object(item)[Symbol.iterator] === 'function'
      ? [...(item as unknown[])]
      : []
  if (parts.length !== 2)
    throw typeError('ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple')
  return [toUsvString(parts[0]), toUsvString(parts[1])]
}

function toPairs(init: unknown): Pair[] {
  if (Object(init) !== init) return init === undefined || init === null ? [] : parse(toUsvString(init))
  const iterate = Reflect.get(init as object, Symbol.iterator)
  if (iterate === undefined || iterate === null) {
    const names = Reflect.ownKeys(init as object).filter((name) =>
      Object.prototype.propertyIsEnumerable.call(init, name),
    )
    return [...new Map(names.map((name) => toPair([name, Reflect.get(init as object, name)])))]
  }
  if (typeof iterate !== 'function') throw typeError('ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable')
  return Array.from(init as Iterable<unknown>, toPair)
}

/** How a URL keeps its `searchParams` in step. */
export const link = {} as {
  watch(params: URLSearchParams, onChange: () => void): void
  reset(params: URLSearchParams, query: string): void
}

export class URLSearchParams {
  declare [Symbol.iterator]: () => Iterator<Pair>
  #pairs: Pair[]
  #onChange: (() => void) | undefined

  static {
    makeIterable(URLSearchParams, (params) => URLSearchParams.#checked(params).#pairs)
    link.watch = (params, onChange) => {
      params.#onChange = onChange
    }
    link.reset = (params, query) => {
      params.#pairs = parse(query)
    }
  }

  constructor(init: unknown = undefined) {
    this.#pairs = toPairs(init)
  }

  static #checked(params: unknown): URLSearchParams {
    if (typeof params === 'object' && params !== null && #pairs in params) return params as URLSearchParams
    throw invalidThis('URLSearchParams')
  }

  #matcher(count: number, name: unknown, value?: unknown): (pair: Pair) => boolean {
    if (count === 0) throw missingArguments('name')
    const wantedName = toUsvString(name)
    const wantedValue = value === undefined ? value : toUsvString(value)
    return (pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue)
  }

  get size(): number {
    return this.#pairs.length
  }

  append(name: unknown, value: unknown): void {
    URLSearchParams.#checked(this)
    if (arguments.length < 2) throw missingArguments('name', 'value')
    this.#pairs.push([toUsvString(name), toUsvString(value)])
    this.#onChange?.()
  }

  delete(name: unknown, value?: unknown): void {
    URLSearchParams.#checked(this)
    const matches = this.#matcher(arguments.length, name, value)
    this.#pairs = this.#pairs.filter((pair) => !matches(pair))
    this.#onChange?.()
  }

  get(name: unknown): string | null {
    URLSearchParams.#checked(this)
    return this.#pairs.find(this.#matcher(arguments.length, name))?.[1] ?? null
  }

  getAll(name: unknown): string[] {
    URLSearchParams.#checked(this)
    return this.#pairs.filter(this.#matcher(arguments.length, name)).map((pair) => pair[1])
  }

  has(name: unknown, value?: unknown): boolean {
    URLSearchParams.#checked(this)
    return this.#pairs.some(this.#matcher(arguments.length, name, value))
  }

  set(name: unknown, value: unknown): void {
    URLSearchParams.#checked(this)
    if (arguments.length < 2) throw missingArguments('name', 'value')
    this.#pairs = withPair(this.#pairs, [toUsvString(name), toUsvString(value)])
    this.#onChange?.()
  }

  sort(): void {
    URLSearchParams.#checked(this)
    this.#pairs.sort((a, b) => (a[0] < b[0] ? -1 : a[0] > b[0] ? 1 : 0))
    this.#onChange?.()
  }

  toString(): string {
    URLSearchParams.#checked(this)
    return this.#pairs.map((pair) => `${encodePart(pair[0])}=${encodePart(pair[1])}`).join('&')
  }

  [inspectCustom](depth: number | null, options: InspectOptions): string {
    URLSearchParams.#checked(this)
    if (depth !== null && depth < 0) return '[Object]'
    const { name } = this.constructor
    const items = this.#pairs.map((pair) =>
      pair.map((text) => inspect(text, nested(options, depth))).join(' => '),
    )
    return items.length === 0 ? `${name} {}` : list(name, items, options)
  }
}

refuseCloning(URLSearchParams)
defineInterface(URLSearchParams)
