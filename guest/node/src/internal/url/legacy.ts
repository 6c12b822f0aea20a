// `url.parse` and its kin, which predate the WHATWG standard and accept partial URLs.

import { domainToAscii } from 'cellar:native'
import { invalidType } from '../errors'
import { validateString } from '../validate'
import { invalidUrl } from '../web/url'
import { percentEncode } from './percent'

import querystring = require('../../querystring')

/** Schemes that are always followed by `//`. */
const hierarchical = /^(https?|ftp|gopher|file|wss?):$/

const longestHostname = 255

const escapeUnsafe = (text: string) => text.replace(/[\t\n\r "'<>\\^`{|}]/g, percentEncode)

/** The text before the first `mark`, and the rest from the mark on. */
function cut(text: string, mark: string | RegExp): [string, string] {
  const index = typeof mark === 'string' ? text.indexOf(mark) : text.search(mark)
  return index < 0 ? [text, ''] : [text.slice(0, index), text.slice(index)]
}

export class Url {
  protocol: string | null = null
  slashes: boolean | null = null
  auth: string | null = null
  host: string | null = null
  port: string | null = null
  hostname: string | null = null
  hash: string | null = null
  search: string | null = null
  query: string | object | null = null
  pathname: string | null = null
  path: string | null = null
  href: string | null = null

  parse(input: unknown, parseQuery = false, slashesDenoteHost = false): this {
    validateString(input, 'url')
    const [front, back] = cut(input.replace(/^[\0- \u00a0\ufeff]+|[\0- \u00a0\ufeff]+$/g, ''), /[?#]/)
    let rest = front.replaceAll('\\', '/') + back
    this.protocol = /^[a-z0-9.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null
    rest = rest.slice(this.protocol?.length)
    if (this.protocol !== 'javascript:') {
      const mayHaveHost = slashesDenoteHost || this.protocol !== null || /^\/\/[^@/]+@[^@/]+/.test(rest)
      if (mayHaveHost && rest.startsWith('//')) {
        this.slashes = true
        rest = rest.slice(2)
      }
      if (this.slashes || (this.protocol && !hierarchical.test(this.protocol)))
        rest = takeAuthority(this, rest, input)
      rest = escapeUnsafe(rest)
    }
    const [target, hash] = cut(rest, '#')
    const [pathname, search] = cut(target, '?')
    this.hash = hash || null
    this.search = search || null
    this.query = parseQuery ? querystring.parse(search.slice(1)) : search ? search.slice(1) : null
    this.pathname = pathname || (this.hostname && hierarchical.test(this.protocol ?? '') ? '/' : null)
    this.path = (this.pathname ?? '') + search || null
    this.href = this.format()
    return this
  }

  format(): string {
    const { hostname, port, query } = this
    const protocol = this.protocol ? this.protocol.replace(/:?$/, ':') : ''
    const auth = this.auth ? `${encodeURIComponent(this.auth).replaceAll('%3A', ':')}@` : ''
    const name = hostname?.includes(':') && hostname[0] !== '[' ? `[${hostname}]` : hostname
    const host = this.host || (name ? name + (port ? `:${port}` : '') : '')
    let authority = host && auth + host
    let pathname = (this.pathname || '').replace(/[#?]/g, percentEncode)
    if (this.slashes || (authority && hierarchical.test(protocol))) {
      authority = `//${authority}`
      if (pathname && pathname[0] !== '/') pathname = `/${pathname}`
    } else if (protocol === 'file:') {
      authority = '//'
    }
    const search = this.search || (typeof query === 'object' ? querystring.stringify(query) : '')
    const marked = (mark: string, text: string) => (text === '' || text[0] === mark ? text : mark + text)
    return (
      protocol +
      authority +
      pathname +
      marked('?', search.replaceAll('#', '%23')) +
      marked('#', this.hash || '')
    )
  }

  resolveObject(reference: string | Url): Url {
    return parse(this.resolve(reference), false, true)
  }

  resolve(reference: string | Url): string {
    const target = parse(reference, false, true)
    if (target.protocol && (target.protocol !== this.protocol || target.slashes)) {
      target.pathname &&= removeDots(target.pathname)
      return target.format()
    }
    const result: Url = Object.assign(new Url(), target.slashes ? target : this, { protocol: this.protocol })
    const { pathname } = target
    if (pathname) {
      const folder = this.pathname?.replace(/[^/]*$/, '') ?? (this.host ? '/' : '')
      result.pathname = removeDots(pathname[0] === '/' ? pathname : folder + pathname)
    }
    if (!result.pathname && result.host && hierarchical.test(result.protocol ?? '')) result.pathname = '/'
    if (pathname || target.search) Object.assign(result, { search: target.search, query: null })
    result.hash = target.hash
    return result.format()
  }
}

/** Fills in the parts before the path, and gives what is left. */
function takeAuthority(url: Url, text: string, input: string): string {
  const [written, afterAuthority] = cut(text, /[/?#]/)
  const authority = written.replace(/[\t\n\r]/g, '')
  const at = authority.lastIndexOf('@')
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at))
  const [host, afterHost] = cut(authority.slice(at + 1), /[ "%';<>\\^`{|}]/)
  const [, fullName, port] = /^(.*?)(?::(\d*))?$/s.exec(host) as string[]
  const isIpv6 = fullName.startsWith('[') && fullName.endsWith(']')
  // As in `git+ssh://host:owner/repo`, where what follows the colon is path.
  const [name, afterName] = isIpv6 ? [fullName, ''] : cut(fullName, ':')
  const ascii = /^\p{ASCII}*$/u.test(name) ? name.toLowerCase() : domainToAscii(name)
  const hostname = name.length > longestHostname ? '' : ascii
  if ((name && !ascii) || (!isIpv6 && /[\0:[\]]/.test(hostname))) throw invalidUrl(input)
  url.port = port || null
  url.host = hostname + (port ? `:${port}` : '')
  url.hostname = isIpv6 ? hostname.slice(1, -1) : hostname
  const rest = afterName + afterHost + afterAuthority
  return (isIpv6 || afterName) && rest[0] !== '/' ? `/${rest}` : rest
}

function removeDots(path: string): string {
  const isRooted = path[0] === '/'
  const segments = path.slice(isRooted ? 1 : 0).split('/')
  const kept: string[] = []
  for (const segment of segments) {
    if (segment === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop()
    else if (segment === '..' ? !isRooted : segment !== '.') kept.push(segment)
  }
  if (segments.at(-1) === '.' || segments.at(-1) === '..') kept.push('')
  return (isRooted ? '/' : '') + kept.join('/')
}

export function parse(input: unknown, parseQuery?: boolean, slashesDenoteHost?: boolean): Url {
  return input instanceof Url ? input : new Url().parse(input, parseQuery, slashesDenoteHost)
}

export function formatLegacy(url: unknown): string {
  if (typeof url === 'string') return parse(url).format()
  if (typeof url !== 'object' || url === null)
    throw invalidType('urlObject', 'one of type object or string', url)
  return Url.prototype.format.call(url)
}
