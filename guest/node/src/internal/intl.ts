// The parts of `Intl` for which only Node has data. An object holds just its locales and options, and
// each use makes it again in Node, so it is stored and outlives that process.

import { defineHidden, named } from './define'
import { inNode } from './forward'

type Locales = string | string[] | undefined
type Ask = (method: string, ...args: unknown[]) => unknown

function evaluate(source: string, ...args: unknown[]): unknown {
  try {
    return (inNode('vm').runInThisContext(source) as (...args: unknown[]) => unknown)(...args)
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ERR_CELLAR_NEEDS_NODE') throw cause
    throw new RangeError('Only Node has the Intl data for this, and it cannot be started', { cause })
  }
}

/** Node gets a copy, which inherits nothing. */
function flatten(options?: object): object | undefined {
  const flat: Record<string, unknown> = {}
  for (const name in options) flat[name] = Reflect.get(options, name)
  return options && flat
}

export function formatter(name: string, locales?: Locales, options?: object): Ask {
  const source = '(name, made, method, args) => new Intl[name](...made)[method](...args)'
  const made = [Intl.getCanonicalLocales(locales), flatten(options)]
  const ask: Ask = (method, ...args) => evaluate(source, name, made, method, args)
  // Wrong options throw at once.
  ask('resolvedOptions')
  return ask
}

/** `kind` is `number`, or the name of a date's method. */
export function localize(kind: string, value: number, locales?: Locales, options?: object): unknown {
  const [receiver, method] = kind === 'number' ? [value, 'toLocaleString'] : [new Date(value), kind]
  const source = '(receiver, method, ...args) => receiver[method](...args)'
  return evaluate(source, receiver, method, Intl.getCanonicalLocales(locales), flatten(options))
}

export function rangeMethod(name: string, method: string): unknown {
  return named(method, function (this: Intl.NumberFormat, start: unknown, end: unknown) {
    const { locale, ...options } = this.resolvedOptions()
    return formatter(name, locale, options)(method, start, end)
  })
}

function formatClass(name: string, methods: string[]): unknown {
  class Format {
    readonly #ask: Ask

    constructor(locales?: Locales, options?: object) {
      this.#ask = formatter(name, locales, options)
    }

    static supportedLocalesOf = Intl.NumberFormat.supportedLocalesOf

    static {
      for (const method of [...methods, 'resolvedOptions']) {
        function call(this: Format, value: unknown): unknown {
          return this.#ask(method, value)
        }
        defineHidden(Format.prototype, method, named(method, call))
      }
      Object.defineProperty(Format.prototype, Symbol.toStringTag, {
        value: `Intl.${name}`,
        configurable: true,
      })
    }
  }
  return named(name, Format)
}

export const DisplayNames = formatClass('DisplayNames', ['of'])
export const DurationFormat = formatClass('DurationFormat', ['format', 'formatToParts'])

export const supportedValuesOf = (key: string): unknown => evaluate('Intl.supportedValuesOf', key)
