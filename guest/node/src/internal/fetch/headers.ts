import { type InspectOptions, inspect } from 'cellar:native'
import { inspectCustom } from '../define'
import { defineInterface, refuseCloning } from '../web/interface'
import { makeIterable } from '../web/pairs'

type Pair = [name: string, value: string]

export const isToken = (text: string) => /^[\w!#$%&'*+.^`|~-]+$/.test(text)

function toByteString(value: unknown): string {
  const text = `${value}`
  const index = text.search(/[^\0-\xff]/)
  if (index < 0) return text
  throw new TypeError(
    `Cannot convert argument to a ByteString because the character at index ${index} has a value of ` +
      `${text.charCodeAt(index)} which is greater than 255.`,
  )
}

function toName(given: unknown, method: string): string {
  const name = toByteString(given)
  if (!isToken(name)) throw new TypeError(`Headers.${method}: "${name}" is an invalid header name.`)
  return name
}

function toValue(given: unknown, method: string): string {
  const value = toByteString(given).replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '')
  if (/[\0\r\n]/.test(value)) throw new TypeError(`Headers.${method}: "${value}" is an invalid header value.`)
  return value
}

interface Field {
  /** As it was first written. */
  name: string
  values: string[]
}

const joined = ({ name, values }: Field) => values.join(name.toLowerCase() === 'cookie' ? '; ' : ', ')

export let headerAccess: {
  /** Takes headers that came from a server or another `Headers`, and so need no check. */
  trusted(pairs: Pair[], isLocked: boolean): Headers
  isLocked(headers: Headers): boolean
  /** In the order and spelling in which they were given. */
  pairs(headers: Headers): Pair[]
}

export class Headers implements Iterable<Pair> {
  declare [Symbol.iterator]: () => Iterator<Pair>
  readonly #fields = new Map<string, Field>()
  #sorted: Pair[] | undefined
  #isLocked = false

  static {
    const expand = (name: string, field: Field): Pair[] =>
      name.toLowerCase() === 'set-cookie'
        ? field.values.map((value) => [name, value])
        : [[name, joined(field)]]
    headerAccess = {
      trusted(pairs, isLocked) {
        const headers = new Headers()
        for (const [name, value] of pairs) headers.#add(name, value)
        headers.#isLocked = isLocked
        return headers
      },
      isLocked: (headers) => headers.#isLocked,
      pairs: (headers) => [...headers.#fields.values()].flatMap((field) => expand(field.name, field)),
    }
    makeIterable(Headers, (headers) => {
      const fields = headers.#fields
      headers.#sorted ??= [...fields.keys()].sort().flatMap((key) => expand(key, fields.get(key) as Field))
      return headers.#sorted
    })
  }

  constructor(init?: unknown) {
    if (init === undefined) return
    if (Object(init) !== init)
      throw new TypeError('Headers constructor: init must be a sequence or a record.')
    const source = init instanceof Headers ? headerAccess.pairs(init) : (init as Iterable<Iterable<unknown>>)
    for (const entry of Symbol.iterator in source ? source : Object.entries(source)) {
      const pair = typeof entry === 'object' ? [...entry] : []
      if (pair.length !== 2) {
        throw new TypeError(
          `Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`,
        )
      }
      this.#add(toName(pair[0], 'append'), toValue(pair[1], 'append'))
    }
  }

  #change(): Map<string, Field> {
    if (this.#isLocked) throw new TypeError('immutable')
    this.#sorted = undefined
    return this.#fields
  }

  #add(name: string, value: string): void {
    const field = this.#change().get(name.toLowerCase())
    if (field) field.values.push(value)
    else this.#fields.set(name.toLowerCase(), { name, values: [value] })
  }

  append(name: unknown, value: unknown): void {
    this.#add(toName(name, 'append'), toValue(value, 'append'))
  }

  delete(name: unknown): void {
    this.#change().delete(toName(name, 'delete').toLowerCase())
  }

  get(name: unknown): string | null {
    const field = this.#fields.get(toName(name, 'get').toLowerCase())
    return field ? joined(field) : null
  }

  has(name: unknown): boolean {
    return this.#fields.has(toName(name, 'has').toLowerCase())
  }

  set(given: unknown, value: unknown): void {
    const name = toName(given, 'set')
    this.#change().set(name.toLowerCase(), { name, values: [toValue(value, 'set')] })
  }

  getSetCookie(): string[] {
    return [...(this.#fields.get('set-cookie')?.values ?? [])]
  }

  [inspectCustom](_depth: number, options: InspectOptions): string {
    const shown = Object.fromEntries([...this.#fields.values()].map((field) => [field.name, joined(field)]))
    return `Headers ${inspect(shown, options)}`
  }
}

refuseCloning(Headers)
defineInterface(Headers)
