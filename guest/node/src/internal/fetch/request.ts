import { parseUrl, type UrlParts } from 'cellar:native'
import { typeError, unsupported } from '../errors'
import type { AbortSignal } from '../web/abort'
import { defineInterface, refuseCloning } from '../web/interface'
import { contentOf, Message, toBody } from './body'
import { Headers, isToken } from './headers'

/** Settings that a request only keeps, or that `fetch` reads. Where there is a list, the first is the default. */
const choices = {
  mode: ['cors', 'same-origin', 'no-cors'],
  credentials: ['same-origin', 'omit', 'include'],
  cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
  redirect: ['follow', 'manual', 'error'],
}
const defaults = {
  destination: '',
  referrer: 'about:client',
  referrerPolicy: '',
  ...Object.fromEntries(Object.entries(choices).map(([name, [first]]) => [name, first])),
  integrity: '',
  keepalive: false,
  isReloadNavigation: false,
  isHistoryNavigation: false,
}
const settable = [...Object.keys(choices), 'referrer', 'referrerPolicy', 'integrity', 'keepalive']

export function requireUrl(given: unknown): UrlParts {
  const input = `${given}`
  const url = parseUrl(input)
  if (url) return url
  const cause = Object.assign(typeError('ERR_INVALID_URL', 'Invalid URL'), { input })
  throw new TypeError(`Failed to parse URL from ${input}`, { cause })
}

function toMethod(given: unknown): string {
  const method = `${given}`
  if (!isToken(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`)
  if (/^(connect|trace|track)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`)
  return /^(delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : method
}

/** The signal that a request was given, if any. */
export let signalOf: (request: Request) => AbortSignal | undefined

export class Request extends Message {
  declare readonly redirect: 'follow' | 'manual' | 'error'
  declare readonly integrity: string
  declare readonly mode: string
  declare readonly cache: string
  declare readonly referrer: string
  declare readonly referrerPolicy: string
  readonly #url: string
  readonly #method: string
  readonly #headers: Headers
  readonly #settings: Record<string, unknown>
  #signal: AbortSignal | undefined

  static {
    signalOf = (request) => request.#signal
    for (const name of Object.keys(defaults)) {
      const get = function (this: Request) {
        return this.#settings[name]
      }
      Object.defineProperty(Request.prototype, name, { get, configurable: true })
    }
  }

  constructor(input: unknown, given?: unknown) {
    super()
    const init = (given ?? {}) as Record<string, unknown>
    if (typeof init !== 'object') throw new TypeError('Request constructor: init must be an object.')
    if (init.dispatcher) throw unsupported('The dispatcher option of fetch')
    const base = input instanceof Request ? input : undefined
    const url = requireUrl(base ? base.#url : input)
    if (url.username || url.password) {
      throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`)
    }
    this.#url = url.href
    this.#method = toMethod(init.method ?? (base ? base.#method : 'GET'))
    this.#headers = new Headers(init.headers ?? base?.headers)
    this.#settings = { ...(base ? base.#settings : defaults) }
    for (const name of settable) if (init[name] !== undefined) this.#settings[name] = init[name]
    for (const [name, allowed] of Object.entries(choices)) {
      if (allowed.includes(this.#settings[name] as string)) continue
      const list = allowed.join(', ')
      throw new TypeError(
        `Request constructor: ${init[name]} is not an accepted type. Expected one of ${list}.`,
      )
    }
    const signal = (init.signal === undefined && base ? base.#signal : init.signal) ?? undefined
    if (signal !== undefined && typeof Object(signal).aborted !== 'boolean') {
      throw new TypeError("Failed to construct 'Request': member signal is not of type AbortSignal.")
    }
    this.#signal = signal as AbortSignal | undefined
    this.#takeBody(init, base)
  }

  #takeBody({ body, duplex }: Record<string, unknown>, base: Request | undefined): void {
    const inherited = base?.[contentOf]
    const hasOwn = body !== undefined && body !== null
    if (!hasOwn && !inherited) return
    if (this.#method === 'GET' || this.#method === 'HEAD') {
      throw new TypeError('Request with GET/HEAD method cannot have body.')
    }
    if (!hasOwn && !inherited?.isUsable) {
      throw new TypeError('Cannot construct a Request with a Request object that has already been used.')
    }
    this[contentOf] = hasOwn ? toBody(body, this.#headers) : (inherited?.take() ?? null)
    if (hasOwn && !this[contentOf]?.isWhole && duplex === undefined) {
      throw new TypeError('RequestInit: duplex option is required when sending a body.')
    }
  }

  get method(): string {
    return this.#method
  }

  get url(): string {
    return this.#url
  }

  get headers(): Headers {
    return this.#headers
  }

  get signal(): AbortSignal {
    this.#signal ??= new (require('../web/abort').AbortController)().signal
    return this.#signal as AbortSignal
  }

  get duplex(): string {
    return 'half'
  }

  clone(): Request {
    const body = this[contentOf]
    if (body && !body.isUsable) throw new TypeError('unusable')
    this[contentOf] = null
    const copy = new Request(this)
    this[contentOf] = body
    copy[contentOf] = body?.clone() ?? null
    return copy
  }
}

refuseCloning(Request)
defineInterface(Request, ['method', 'url', 'headers', ...Object.keys(defaults), 'signal'])
