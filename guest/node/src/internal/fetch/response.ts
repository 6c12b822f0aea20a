import { defineInterface, refuseCloning } from '../web/interface'
import { type Body, contentOf, Message, toBody } from './body'
import { Headers, headerAccess } from './headers'
import { requireUrl } from './request'

export const redirectStatuses = [301, 302, 303, 307, 308]
export const bodilessStatuses = [101, 204, 205, 304]

interface Init {
  status?: unknown
  statusText?: unknown
  headers?: unknown
}

interface Head {
  status: number
  statusText: string
  headers: Headers
  type: string
  url: string
  redirected: boolean
}

export let makeResponse: (head: Partial<Head>, body?: Body | null) => Response

export class Response extends Message {
  readonly #head: Head

  static {
    makeResponse = (head, body = null) => {
      const response = new Response()
      Object.assign(response.#head, head)
      response[contentOf] = body
      return response
    }
  }

  constructor(body: unknown = null, init?: Init | null) {
    super()
    const status = init?.status === undefined ? 200 : Number(init.status) & 0xffff
    if (status < 200 || status > 599) {
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.')
    }
    const statusText = `${init?.statusText ?? ''}`
    if (/[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError('Invalid statusText')
    const headers = new Headers(init?.headers)
    this.#head = { status, statusText, headers, type: 'default', url: '', redirected: false }
    if (body === null) return
    if (bodilessStatuses.includes(status)) {
      throw new TypeError(`Response constructor: Invalid response status code ${status}`)
    }
    this[contentOf] = toBody(body, headers)
  }

  static error(): Response {
    return makeResponse({ status: 0, type: 'error', headers: headerAccess.trusted([], true) })
  }

  static json(data: unknown, init?: Init | null): Response {
    const text = JSON.stringify(data)
    if (text === undefined) throw new TypeError('Value is not JSON serializable')
    const headers = new Headers(init?.headers)
    if (!headers.has('content-type')) headers.set('content-type', 'application/json')
    return new Response(text, { status: init?.status, statusText: init?.statusText, headers })
  }

  static redirect(url: unknown, status = 302): Response {
    const { href } = requireUrl(url)
    if (!redirectStatuses.includes(status)) throw new RangeError(`Invalid status code ${status}`)
    return makeResponse({ status, headers: headerAccess.trusted([['location', href]], true) })
  }

  get type(): string {
    return this.#head.type
  }

  get url(): string {
    return this.#head.url
  }

  get redirected(): boolean {
    return this.#head.redirected
  }

  get status(): number {
    return this.#head.status
  }

  get ok(): boolean {
    return this.status >= 200 && this.status < 300
  }

  get statusText(): string {
    return this.#head.statusText
  }

  get headers(): Headers {
    return this.#head.headers
  }

  clone(): Response {
    const body = this[contentOf]
    if (body && !body.isUsable) throw new TypeError('Response.clone: Body has already been consumed.')
    const headers = headerAccess.trusted(
      headerAccess.pairs(this.headers),
      headerAccess.isLocked(this.headers),
    )
    return makeResponse({ ...this.#head, headers }, body?.clone())
  }
}

refuseCloning(Response)
defineInterface(Response, 'status statusText headers body bodyUsed ok redirected type url'.split(' '))
