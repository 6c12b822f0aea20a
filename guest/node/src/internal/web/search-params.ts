import { type InspectOptions, inspect, stringWidth } from 'cellar:native'
import { inspectCustom } from '../define'
import { missingArguments, typeError } from '../errors'
import { percentDecode, percentEncode } from '../url/percent'
import { validateFunction } from '../validate'
import { defineInterface, nested, toUsvString } from './interface'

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
  const parts = Object(item) === item && Symbol.iterator in (item as object) ? [...(item as unknown[])] : []
  if (parts.length !== 2)
    throw typeError('ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple')
  return [toUsvString(parts[0]), toUsvString(parts[1])]
}

function toPairs(init: unknown): Pair[] {
  if (Object(init) !== init) return init === undefined ? [] : parse(toUsvString(init))
  const iterate = Reflect.get(init as object, Symbol.iterator)
  if (iterate === undefined || iterate === null) return Object.entries(init as object).map(toPair)
  if (typeof iterate !== 'function') throw typeError('ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable')
  return Array.from(init as Iterable<unknown>, toPair)
}

/** Sees changes that are made while it runs. */
class PairIterator<T> extends Iterator<T> {
  readonly #pairs: () => Pair[]
  readonly #pick: (pair: Pair) => T
  #index = 0

  constructor(pairs: () => Pair[], pick: (pair: Pair) => T) {
    super()
    this.#pairs = pairs
    this.#pick = pick
  }

  next(): IteratorResult<T, undefined> {
    const pair = this.#pairs()[this.#index]
    if (pair === undefined) return { value: undefined, done: true }
    this.#index++
    return { value: this.#pick(pair), done: false }
  }

  [inspectCustom](depth: number | null, options: InspectOptions): string {
    const items = this.#pairs()
      .slice(this.#index)
      .map((pair) => inspect(this.#pick(pair), nested(options, depth)))
    return `URLSearchParams Iterator { ${items.join(', ')} }`
  }
}
Object.defineProperty(PairIterator.prototype, Symbol.toStringTag, { value: 'URLSearchParams Iterator' })

/** How a URL keeps its `searchParams` in step. */
export const link = {} as {
  watch(params: URLSearchParams, onChange: () => void): void
  reset(params: URLSearchParams, query: string): void
}

export class URLSearchParams {
  #pairs: Pair[]
  #onChange: (() => void) | undefined

  static {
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
    if (arguments.length < 2) throw missingArguments('name', 'value')
    this.#pairs.push([toUsvString(name), toUsvString(value)])
    this.#onChange?.()
  }

  delete(name: unknown, value?: unknown): void {
    const matches = this.#matcher(arguments.length, name, value)
    this.#pairs = this.#pairs.filter((pair) => !matches(pair))
    this.#onChange?.()
  }

  get(name: unknown): string | null {
    return this.#pairs.find(this.#matcher(arguments.length, name))?.[1] ?? null
  }

  getAll(name: unknown): string[] {
    return this.#pairs.filter(this.#matcher(arguments.length, name)).map((pair) => pair[1])
  }

  has(name: unknown, value?: unknown): boolean {
    return this.#pairs.some(this.#matcher(arguments.length, name, value))
  }

  set(name: unknown, value: unknown): void {
    if (arguments.length < 2) throw missingArguments('name', 'value')
    const pair: Pair = [toUsvString(name), toUsvString(value)]
    const first = this.#pairs.findIndex((other) => other[0] === pair[0])
    this.#pairs = this.#pairs.filter((other) => other[0] !== pair[0])
    this.#pairs.splice(first < 0 ? this.#pairs.length : first, 0, pair)
    this.#onChange?.()
  }

  sort(): void {
    this.#pairs.sort((a, b) => (a[0] < b[0] ? -1 : a[0] > b[0] ? 1 : 0))
    this.#onChange?.()
  }

  entries(): IterableIterator<Pair> {
    return new PairIterator(
      () => this.#pairs,
      (pair): Pair => [pair[0], pair[1]],
    )
  }

  forEach(callback: unknown, receiver?: unknown): void {
    validateFunction(callback, 'callback')
    for (const [name, value] of this.entries()) callback.call(receiver, value, name, this)
  }

  keys(): IterableIterator<string> {
    return new PairIterator(
      () => this.#pairs,
      (pair) => pair[0],
    )
  }

  values(): IterableIterator<string> {
    return new PairIterator(
      () => this.#pairs,
      (pair) => pair[1],
    )
  }

  toString(): string {
    return this.#pairs.map((pair) => `${encodePart(pair[0])}=${encodePart(pair[1])}`).join('&')
  }

  [Symbol.iterator](): IterableIterator<Pair> {
    return this.entries()
  }

  [inspectCustom](depth: number | null, options: InspectOptions): string {
    if (depth !== null && depth < 0) return '[Object]'
    const { name } = this.constructor
    const items = this.#pairs.map((pair) =>
      pair.map((text) => inspect(text, nested(options, depth))).join(' => '),
    )
    if (items.length === 0) return `${name} {}`
    const line = items.join(', ')
    return stringWidth(line) > (options.breakLength ?? 80)
      ? `${name} {\n  ${items.join(',\n  ')} }`
      : `${name} { ${line} }`
  }
}

defineInterface(URLSearchParams)
