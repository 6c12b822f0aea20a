// Which proxy a request goes through, by the variables that curl and Node read.

import type { UrlParts } from 'cellar:native'
import { env } from '../process/env'

const read = (name: string) => env[name] || env[name.toUpperCase()] || undefined

/** An entry of `NO_PROXY` is `*`, or a host with its subdomains, and may give a port. */
function exempts(entry: string, { hostname, port, protocol }: UrlParts): boolean {
  if (entry === '*') return true
  const isBareIpv6 = entry[0] !== '[' && entry.indexOf(':') !== entry.lastIndexOf(':')
  const [, host, wantedPort] = /^\*?\.?(.*?)(?::(\d+))?$/.exec(isBareIpv6 ? `[${entry}]` : entry) as string[]
  if (wantedPort !== undefined && wantedPort !== (port || (protocol === 'https:' ? '443' : '80')))
    return false
  return host !== '' && (hostname === host || hostname.endsWith(`.${host}`))
}

export function proxyFor(url: UrlParts): string | undefined {
  const proxy = (url.protocol === 'https:' && read('https_proxy')) || read('http_proxy') || read('all_proxy')
  if (proxy === undefined) return undefined
  const entries =
    read('no_proxy')
      ?.toLowerCase()
      .split(/[\s,]+/) ?? []
  if (entries.some((entry) => exempts(entry, url))) return undefined
  return proxy.includes('://') ? proxy : `http://${proxy}`
}
