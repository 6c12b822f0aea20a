import { decode, hash, parseUrl, type UrlParts } from 'cellar:native'
import { fromText } from '../buffer/bytes'
import { bytesMethod } from '../define'
import { percentDecodeBytes } from '../url/percent'
import { Body, contentOf } from './body'
import { Exchange, failure } from './exchange'
import { type Headers, headerAccess } from './headers'
import { proxyFor } from './proxy'
import { Request, requireUrl, signalOf } from './request'
import { bodilessStatuses, makeResponse, type Response, redirectStatuses } from './response'
import { headersToSend, referrerFor } from './sent-headers'
import { statusTexts } from './status-texts'

const mostRedirects = 20
const bodyHeaders = [
  'content-encoding',
  'content-language',
  'content-location',
  'content-type',
  'content-length',
]
const credentialHeaders = ['authorization', 'proxy-authorization', 'cookie']

const refusal = (reason: string) => failure(new Error(reason))
const withoutFragment = ({ href }: UrlParts) => href.split('#')[0]

function fromDataUrl(url: string): Response {
  const [, label, isBase64, text] = /^data:\s*([^,]*?)(;\s*base64)?\s*,(.*)$/is.exec(url) ?? []
  if (text === undefined) throw refusal('failed to fetch the data URL')
  const bytes = percentDecodeBytes(text)
  const type = label.includes('/')
    ? label
    : `text/plain${label.startsWith(';') ? label : ';charset=US-ASCII'}`
  const headers = headerAccess.trusted([['content-type', type]], true)
  const body = new Body(isBase64 ? fromText(decode(bytes, 'latin1'), 'base64') : bytes)
  return makeResponse({ statusText: 'OK', type: 'basic', url, headers }, body)
}

function fromObjectUrl(url: string, method: string): Response {
  const blob = require('../web/object-urls').resolveObjectURL(url)
  if (!blob || method !== 'GET') throw refusal('invalid method')
  const headers = headerAccess.trusted(
    [
      ['content-length', `${blob.size}`],
      ['content-type', blob.type],
    ],
    true,
  )
  return makeResponse({ statusText: 'OK', type: 'basic', url, headers }, new Body(blob[bytesMethod]()))
}

/** Only the strongest of the digests given counts. */
function hasIntegrity(bytes: Uint8Array, metadata: string): boolean {
  const claims = [...metadata.matchAll(/(sha256|sha384|sha512)-([\w+/-]*)/g)]
  const strongest = claims
    .map(([, name]) => name)
    .sort()
    .at(-1)
  if (strongest === undefined) return true
  const actual = decode(new Uint8Array(hash(strongest, undefined, bytes, true)), 'base64url')
  return claims.some(
    ([, name, digest]) => name === strongest && fromText(digest, 'base64').toString('base64url') === actual,
  )
}

/** The whole body, or the reason of a signal that aborts first. */
function upload(request: Request): Promise<Uint8Array> | undefined {
  const [bytes, signal] = [request[contentOf]?.readAll(), signalOf(request)]
  if (!bytes || !signal) return bytes
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason)
    signal.addEventListener('abort', abort)
    bytes.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

async function toBody(exchange: Exchange, headers: Headers, integrity: string): Promise<Body> {
  const coding = headers.get('content-encoding')
  const source = exchange.openBody()
  const body = new Body(coding ? require('./decoding').decoded(source, coding) : source)
  if (!integrity) return body
  const bytes = await body.readAll()
  if (!hasIntegrity(bytes, integrity)) throw refusal('integrity mismatch')
  return new Body(bytes)
}

export async function fetch(input: unknown, init: unknown = undefined): Promise<Response> {
  const request = new Request(input, init)
  const signal = signalOf(request)
  signal?.throwIfAborted()
  let url = requireUrl(request.url)
  if (url.protocol === 'data:') return fromDataUrl(withoutFragment(url))
  let { method } = request
  if (url.protocol === 'blob:') return fromObjectUrl(withoutFragment(url), method)
  const sent = headersToSend(request)
  let bytes = await upload(request)
  const length = sent.get('content-length')
  if (length !== null && Number(length) !== (bytes?.length ?? 0)) {
    throw refusal('Request body length does not match content-length header')
  }

  for (let redirects = 0; ; redirects++) {
    signal?.throwIfAborted()
    if (url.protocol !== 'http:' && url.protocol !== 'https:')
      throw refusal('URL scheme must be a HTTP(S) scheme')
    const content = bytes ?? (['POST', 'PUT', 'PATCH'].includes(method) ? '' : undefined)
    const referrer = sent.has('referer') ? undefined : referrerFor(request, url)
    const pairs = headerAccess.pairs(sent)
    if (referrer) pairs.push(['referer', referrer])
    const exchange = new Exchange(signal, method, withoutFragment(url), pairs, content, proxyFor(url))
    const head = await exchange.head
    const { status } = head
    const headers = headerAccess.trusted(head.headers, true)
    const isRedirect = redirectStatuses.includes(status) && request.redirect !== 'manual'
    const location = isRedirect ? headers.get('location') : null

    if (location === null && !(isRedirect && request.redirect === 'error')) {
      const hasBody = method !== 'HEAD' && !bodilessStatuses.includes(status)
      if (!hasBody) exchange.cancel()
      const type = url.origin === requireUrl(request.url).origin ? 'basic' : 'cors'
      const response = makeResponse(
        {
          status,
          statusText: statusTexts[status] ?? '',
          headers,
          type,
          url: withoutFragment(url),
          redirected: redirects > 0,
        },
        hasBody ? await toBody(exchange, headers, request.integrity) : null,
      )
      exchange.owner = new WeakRef(response)
      return response
    }

    exchange.cancel()
    if (request.redirect === 'error') throw refusal('unexpected redirect')
    if (redirects === mostRedirects) throw refusal('redirect count exceeded')
    const next = parseUrl(decode(fromText(location as string, 'latin1'), 'utf8'), url.href)
    if (!next) throw refusal(`Invalid URL in a redirect: ${location}`)
    if (next.username || next.password) throw refusal('a redirect may not hold credentials')
    if (status === 303 ? method !== 'HEAD' : status <= 302 && method === 'POST') {
      method = 'GET'
      bytes = undefined
      for (const name of bodyHeaders) sent.delete(name)
    }
    if (next.origin !== url.origin) for (const name of credentialHeaders) sent.delete(name)
    url = next
  }
}
