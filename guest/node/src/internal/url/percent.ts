import { decode } from 'cellar:native'
import { fromText } from '../buffer/bytes'

const escapes = /%[0-9a-f]{2}/gi

/** Leaves a stray `%` as it is. */
export function percentDecodeBytes(text: string): Buffer {
  const binary = decode(fromText(text), 'latin1')
  return fromText(
    binary.replace(escapes, (found) => String.fromCharCode(Number.parseInt(found.slice(1), 16))),
    'latin1',
  )
}

/** Never fails: bytes that are not UTF-8 become U+FFFD. */
export function percentDecode(text: string): string {
  if (!text.includes('%')) return text
  try {
    return decodeURIComponent(text)
  } catch {
    return decode(percentDecodeBytes(text), 'utf8')
  }
}

/** For one ASCII character. */
export const percentEncode = (character: string) =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`
