import { withCode } from './internal/errors'
import { percentDecode, percentDecodeBytes } from './internal/url/percent'

type Convert = (text: string) => string

function escapeText(value: unknown): string {
  const text = String(value)
  if (!text.isWellFormed()) throw withCode(new URIError('URI malformed'), 'ERR_INVALID_URI')
  return encodeURIComponent(text)
}

function toText(value: unknown): string {
  const isPlain = typeof value === 'string' || typeof value === 'boolean' || typeof value === 'bigint'
  return isPlain || Number.isFinite(value) ? `${value}` : ''
}

function stringify(
  fields: unknown,
  separator?: string,
  equals?: string,
  options?: { encodeURIComponent?: Convert },
): string {
  if (typeof fields !== 'object' || fields === null) return ''
  const encode = options?.encodeURIComponent ?? querystring.escape
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    Array.from(
      Array.isArray(value) ? value : [value],
      (item) => encode(name) + (equals || '=') + encode(toText(item)),
    ),
  )
  return pairs.join(separator || '&')
}

function parse(
  query: unknown,
  separator?: string,
  equals?: string,
  options?: { maxKeys?: number; decodeURIComponent?: Convert },
): Record<string, string | string[]> {
  const fields: Record<string, string | string[]> = Object.create(null)
  if (typeof query !== 'string') return fields
  const convert = options?.decodeURIComponent ?? querystring.unescape
  const decode = (text: string) => {
    try {
      return text && convert(text.replaceAll('+', convert === unescapeText ? ' ' : '%20'))
    } catch {
      return percentDecode(text.replaceAll('+', ' '))
    }
  }
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : 1000
  const mark = `${equals || '='}`
  for (const pair of query.split(
    `${separator || '&'}`,
    maxKeys > 0 && maxKeys < Infinity ? maxKeys : undefined,
  )) {
    if (pair === '') continue
    const index = pair.indexOf(mark)
    const name = decode(index < 0 ? pair : pair.slice(0, index))
    const value = index < 0 ? '' : decode(pair.slice(index + mark.length))
    const known = fields[name]
    if (Array.isArray(known)) known.push(value)
    else fields[name] = known === undefined ? value : [known, value]
  }
  return fields
}

const unescapeText: Convert = (text) => percentDecode(`${text}`)

const querystring = {
  unescapeBuffer: (text: string, plusIsSpace?: boolean) =>
    percentDecodeBytes(plusIsSpace ? text.replaceAll('+', ' ') : text),
  unescape: unescapeText,
  escape: escapeText as Convert,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
}

export = querystring
