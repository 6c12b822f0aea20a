// Which proxy a request goes through, by the variables that curl and Node read.

import type { UrlParts } from 'cellar:native'
import { env } from '../process/env'

const read = (name: string) => env[name] || env[name.toUpperCase()] || undefined

const ipv4 = /^\d+\.\d+\.\d+\.\d+$/
const addressBits = (address: string) =>
  address.split('.').reduce((bits, part) => (bits << 8) | Number(part), 0)

function isInRange(host: string, range: string): boolean {
  const [base, length] = range.split('/')
  if (!ipv4.test(host) || !ipv4.test(base) || !/^\d+$/.test(length)) return false
  return Math.clz32(addressBits(host) ^ addressBits(base)) >= Number(length)
}

const isLoopback = (host: string) =>
  /(^|\.)localhost$|^\[::1\]$|^0\.0\.0\.0$/.test(host) || isInRange(host, '127.0.0.0/8')

/** An entry of `NO_PROXY` is `*`, an IPv4 range, or a host with its subdomains and perhaps a port. */
function exempts(entry: string, { hostname, port, protocol }: UrlParts): boolean {
  if (entry === '*') return true
  if (entry.includes('/')) return isInRange(hostname, entry)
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
  // A proxy would see what is meant for this machine, and send it to its own. The way out is Chromium's.
  if (isLoopback(url.hostname) && !entries.includes('<-loopback>')) return undefined
  if (entries.some((entry) => exempts(entry, url))) return undefined
  return proxy.includes('://') ? proxy : `http://${proxy}`
}
