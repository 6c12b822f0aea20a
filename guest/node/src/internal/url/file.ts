// Between paths and `file:` URLs.

import { domainToUnicode, platform } from 'cellar:native'
import { invalidType, invalidValue, typeError } from '../errors'
import { posix, win32 } from '../path/flavours'
import { validateString } from '../validate'
import { URL } from '../web/url'
import { percentEncode } from './percent'

interface Options {
  windows?: boolean
}

const isWindows = (options: Options | undefined) => options?.windows ?? platform().os === 'win32'

/** By shape, so that other implementations count. A legacy URL has `path`. */
export function isUrl(value: unknown): value is URL {
  const { href, protocol, auth, path } = Object(value)
  return Boolean(href && protocol) && auth === undefined && path === undefined
}

function badPath(complaint: string, input: URL): Error {
  return Object.assign(typeError('ERR_INVALID_FILE_URL_PATH', `File URL path ${complaint}`), { input })
}

export function fileURLToPath(given: unknown, options?: Options): string {
  const url = typeof given === 'string' ? new URL(given) : given
  if (!isUrl(url)) throw invalidType('path', 'of type string or an instance of URL', given)
  if (url.protocol !== 'file:') throw typeError('ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file')
  const { hostname, pathname } = url
  if (!isWindows(options)) {
    if (hostname !== '') {
      throw typeError(
        'ERR_INVALID_FILE_URL_HOST',
        `File URL host must be "localhost" or empty on ${platform().os}`,
      )
    }
    if (/%2f/i.test(pathname)) throw badPath('must not include encoded / characters', url)
    return decodeURIComponent(pathname)
  }
  if (/%2f|%5c/i.test(pathname)) throw badPath('must not include encoded \\ or / characters', url)
  const path = decodeURIComponent(pathname.replaceAll('/', '\\'))
  if (hostname !== '') return `\\\\${domainToUnicode(hostname)}${path}`
  if (!/^\\[a-z]:/i.test(path)) throw badPath('must be absolute', url)
  return path.slice(1)
}

const escapePath = (path: string) => path.replace(/[\0- %#?\\[\]^|~]/g, percentEncode)

export function pathToFileURL(path: unknown, options?: Options): URL {
  validateString(path, 'path')
  const windows = isWindows(options)
  const isShare = windows && path.startsWith('\\\\')
  let resolved = isShare ? path : (windows ? win32 : posix).resolve(path)
  if (windows) resolved = resolved.replaceAll('\\', '/')
  const endsInSeparator = path.endsWith('/') || (windows && path.endsWith('\\'))
  if (endsInSeparator && !resolved.endsWith('/')) resolved += '/'
  if (!windows || !resolved.startsWith('//'))
    return new URL(`file://${windows ? '/' : ''}${escapePath(resolved)}`)
  const share = resolved.replace(/^\/\/(\?\/UNC\/)?/, '')
  const end = share.indexOf('/')
  if (end <= 0)
    throw invalidValue('path', path, end < 0 ? 'Missing UNC resource path' : 'Empty UNC servername')
  const host = share.slice(0, end)
  return new URL(`file://${host === '?' ? '' : host}${escapePath(share.slice(end))}`)
}
