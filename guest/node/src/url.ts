import { domainToAscii, domainToUnicode } from 'cellar:native'
import { forward } from './internal/forward'
import { fileURLToPath, pathToFileURL } from './internal/url/file'
import { formatLegacy, parse, Url } from './internal/url/legacy'
import { validateObject } from './internal/validate'
import { URLSearchParams } from './internal/web/search-params'
import { URL } from './internal/web/url'

function format(url: unknown, options?: Record<string, unknown>): string {
  if (!(url instanceof URL)) return formatLegacy(url)
  if (options) validateObject(options, 'options')
  const { auth = true, fragment = true, search = true, unicode = false } = options ?? {}
  const copy = new URL(url)
  if (!auth) Object.assign(copy, { username: '', password: '' })
  if (!fragment) copy.hash = ''
  if (!search) copy.search = ''
  const { href, hostname, host } = copy
  if (!unicode || hostname === '') return href
  const start = href.indexOf('/', href.indexOf('//') + 2) - host.length
  return href.slice(0, start) + domainToUnicode(hostname) + href.slice(start + hostname.length)
}

function urlToHttpOptions(url: URL): object {
  validateObject(url, 'url')
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url
  return {
    __proto__: null,
    ...url,
    protocol,
    hostname: hostname?.startsWith('[') ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: `${pathname || ''}${search || ''}`,
    href,
    ...(port !== '' && { port: Number(port) }),
    ...((username || password) && {
      auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}`,
    }),
  }
}

export = {
  Url,
  parse,
  resolve: (from: string, to: string) => parse(from, false, true).resolve(to),
  resolveObject: (from: string, to: string) => (from ? parse(from, false, true).resolveObject(to) : to),
  format,
  URL,
  URLSearchParams,
  domainToASCII: (domain: unknown) => domainToAscii(`${domain}`),
  domainToUnicode: (domain: unknown) => domainToUnicode(`${domain}`),
  pathToFileURL,
  fileURLToPath,
  urlToHttpOptions,
  ...forward('url', 'URLPattern'),
}
