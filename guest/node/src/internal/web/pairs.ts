// Iteration over the name-value pairs of `URLSearchParams`, `Headers` and `FormData`.

import { type InspectOptions, inspect, stringWidth } from 'cellar:native'
import { defineHidden, inspectCustom } from '../define'
import { invalidThis } from '../errors'
import { validateFunction } from '../validate'
import { nested } from './interface'

type Pair = [name: string, value: unknown]

/** How `inspect` shows the items of one of these. */
export function list(name: string, items: string[], { breakLength = 80 }: InspectOptions): string {
  const line = items.join(', ')
  return stringWidth(line) > breakLength ? `${name} {\n  ${items.join(',\n  ')} }` : `${name} { ${line} }`
}

/** Adds the methods of a web iterable. Its iterators see changes that are made while they run. */
export function makeIterable<T>(type: { name: string; prototype: T }, pairsOf: (source: T) => Pair[]): void {
  const tag = `${type.name} Iterator`

  class PairIterator extends Iterator<unknown> {
    readonly #source: T
    readonly #pick: (pair: Pair) => unknown
    #index = 0

    constructor(source: T, pick: (pair: Pair) => unknown) {
      super()
      pairsOf(source)
      this.#source = source
      this.#pick = pick
    }

    next(): IteratorResult<unknown, undefined> {
      if (!(#source in Object(this))) throw invalidThis(`${type.name}Iterator`)
      const pair = pairsOf(this.#source)[this.#index]
      if (pair === undefined) return { value: undefined, done: true }
      this.#index++
      return { value: this.#pick(pair), done: false }
    }

    [inspectCustom](depth: number | null, options: InspectOptions): string {
      const rest = pairsOf(this.#source).slice(this.#index)
      return list(
        tag,
        rest.map((pair) => inspect(this.#pick(pair), nested(options, depth))),
        options,
      )
    }
  }
  Object.defineProperty(PairIterator.prototype, Symbol.toStringTag, { value: tag, configurable: true })

  const methods: ThisType<T> & Record<string, unknown> = {
    entries() {
      return new PairIterator(this, ([name, value]) => [name, value])
    },
    forEach(callback: unknown, receiver?: unknown) {
      pairsOf(this)
      validateFunction(callback, 'callback')
      for (let index = 0; index < pairsOf(this).length; index++) {
        const [name, value] = pairsOf(this)[index]
        callback.call(receiver, value, name, this)
      }
    },
    keys() {
      return new PairIterator(this, ([name]) => name)
    },
    values() {
      return new PairIterator(this, ([, value]) => value)
    },
  }
  defineHidden(Object.assign(type.prototype as object, methods), Symbol.iterator, methods.entries)
}

/** Replaces the first pair of this name and drops the others, or else appends. */
export function withPair<P extends Pair>(pairs: P[], pair: P): P[] {
  const first = pairs.findIndex(([name]) => name === pair[0])
  if (first < 0) return [...pairs, pair]
  return pairs.with(first, pair).filter(([name], index) => index === first || name !== pair[0])
}
