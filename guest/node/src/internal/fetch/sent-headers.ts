// The headers that `fetch` adds to a request's own.
import { parseUrl, type UrlParts } from 'cellar:native'
import { Headers } from './headers'
import type { Request } from './request'

const conditions = ['if-match', 'if-modified-since', 'if-none-match', 'if-range', 'if-unmodified-since']

/** What tells a cache on the way not to answer by itself. */
function cacheHeaders({ cache, headers }: Request): Record<string, string> {
  const isConditional = cache === 'default' && conditions.some((name) => headers.has(name))
  if (isConditional || cache === 'no-store' || cache === 'reload') {
    return { pragma: 'no-cache', 'cache-control': 'no-cache' }
  }
  return cache === 'no-cache' ? { 'cache-control': 'max-age=0' } : {}
}

export function headersToSend(request: Request): Headers {
  const headers = new Headers(request.headers)
  const defaults = {
    accept: '*/*',
    'accept-language': '*',
    'sec-fetch-mode': request.mode,
    'user-agent': 'node',
    ...cacheHeaders(request),
    'accept-encoding': headers.has('range') ? 'identity' : 'gzip, deflate',
  }
  for (const [name, value] of Object.entries(defaults)) if (!headers.has(name)) headers.set(name, value)
  headers.delete('host')
  return headers
}

/** As much of the `referrer` option as its policy lets `target` see. */
export function referrerFor({ referrer, referrerPolicy }: Request, target: UrlParts): string | undefined {
  const source = referrer === 'about:client' ? undefined : parseUrl(`${referrer}`)
  if (!source || source.origin === 'null') return undefined
  const origin = `${source.origin}/`
  const whole = source.origin + source.pathname + source.search
  const isSameOrigin = source.origin === target.origin
  const isDowngrade = source.protocol === 'https:' && target.protocol !== 'https:'
  switch (referrerPolicy) {
    // Node has no page of its own, so the two policies that ask for its origin never find it.
    case 'same-origin':
    case 'no-referrer':
      return undefined
    case 'unsafe-url':
      return whole
    case 'origin-when-cross-origin':
    case 'origin':
      return origin
    case 'no-referrer-when-downgrade':
      return isDowngrade ? undefined : whole
    case 'strict-origin':
      return isDowngrade ? undefined : origin
    default:
      return isSameOrigin ? whole : isDowngrade ? undefined : origin
  }
}
