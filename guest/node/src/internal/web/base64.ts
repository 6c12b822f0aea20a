import { decode, utf8Length } from 'cellar:native'
import { fromText } from '../buffer/bytes'
import { missingArguments } from '../errors'
import { DOMException } from './dom-exception'

const whitespace = /[\t\n\f\r ]+/g
const outsideAlphabet = /[^A-Za-z0-9+/]/

const invalid = (message = 'Invalid character') => new DOMException(message, 'InvalidCharacterError')

export function btoa(input: unknown): string {
  if (arguments.length === 0) throw missingArguments('input')
  const text = `${input}`
  const bytes = fromText(text, 'latin1')
  if (utf8Length(text) !== text.length && decode(bytes, 'latin1') !== text) throw invalid()
  return decode(bytes, 'base64')
}

export function atob(input: unknown): string {
  if (arguments.length === 0) throw missingArguments('input')
  const text = `${input}`.replace(whitespace, '')
  const padding = text.length % 4 !== 0 ? 0 : text.endsWith('==') ? 2 : text.endsWith('=') ? 1 : 0
  const digits = text.slice(0, text.length - padding)
  if (outsideAlphabet.test(digits)) throw invalid()
  if (digits.length % 4 === 1) throw invalid('The string to be decoded is not correctly encoded.')
  return decode(fromText(digits, 'base64'), 'latin1')
}
