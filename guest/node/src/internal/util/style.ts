// Terminal colours.

import { invalidValue } from '../errors'
import { env } from '../process/env'
import { validateBoolean, validateObject, validateString } from '../validate'

/** For each style, the codes that turn it on and off. */
export const colors: Record<string, [number, number]> = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
})

const hues = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white']
const background = (name: string) => `bg${name[0].toUpperCase()}${name.slice(1)}`

function addHues(names: string[], firstCode: number): void {
  for (const [index, name] of names.entries()) colors[name] = [firstCode + index, 39]
  for (const [index, name] of names.entries()) colors[background(name)] = [firstCode + 10 + index, 49]
}

addHues(hues, 30)
Object.assign(colors, { framed: [51, 54], overlined: [53, 55] })
addHues(['gray', ...hues.slice(1).map((hue) => `${hue}Bright`)], 90)

for (const [name, aliases] of Object.entries({
  gray: ['grey', 'blackBright'],
  bgGray: ['bgGrey', 'bgBlackBright'],
  dim: ['faint'],
  strikethrough: ['crossedout', 'strikeThrough', 'crossedOut'],
  hidden: ['conceal'],
  inverse: ['swapColors', 'swapcolors'],
  doubleunderline: ['doubleUnderline'],
})) {
  for (const alias of aliases)
    Object.defineProperty(colors, alias, { get: () => colors[name], configurable: true })
}

/** The colour that `inspect` gives each kind of value. It cannot be changed. */
export const styles = Object.freeze({
  __proto__: null,
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: 'red',
  module: 'underline',
})

function wantsColor(stream: { isTTY?: boolean } | undefined): boolean {
  const forced = env.FORCE_COLOR
  return forced === undefined ? Boolean(stream?.isTTY) : ['', '1', '2', '3', 'true'].includes(forced)
}

/** The codes for `#rgb` or `#rrggbb`. */
function hexColor(name: string): [on: string, off: number] | undefined {
  if (!/^#([\da-f]{3}){1,2}$/i.test(name)) return undefined
  const digits = name.length === 4 ? name.replace(/\w/g, '$&$&') : name
  const channels = [1, 3, 5].map((at) => Number.parseInt(digits.slice(at, at + 2), 16))
  return [`38;2;${channels.join(';')}`, 39]
}

export function styleText(
  format: unknown,
  text: unknown,
  options: { validateStream?: boolean; stream?: object } = {},
): string {
  validateString(text, 'text')
  validateObject(options, 'options')
  const { validateStream = true, stream } = options
  validateBoolean(validateStream, 'options.validateStream')
  const codes = [format]
    .flat()
    .filter((name) => name !== 'none')
    .map((name) => {
      const found = typeof name === 'string' && (hexColor(name) ?? colors[name])
      if (found) return found
      const known = Object.getOwnPropertyNames(colors).map((key) => `'${key}'`)
      throw invalidValue('format', name, `must be one of: ${known.join(', ')}`)
    })
  if (validateStream && !wantsColor(stream)) return text
  let inner = text
  for (const [on, off] of codes) {
    // Where the text ends a style of its own, this one must start again.
    const [open, close] = [`\x1b[${on}m`, `\x1b[${off}m`]
    const end = inner.endsWith(close) ? inner.length - close.length : inner.length
    inner = inner.slice(0, end).replaceAll(close, off === 22 ? close + open : open) + inner.slice(end)
  }
  return codes.reduceRight((styled, [on, off]) => `\x1b[${on}m${styled}\x1b[${off}m`, inner)
}

/** Operating-system commands, control sequences, and the short escapes of ECMA-48. */
const controlSequences =
  /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-Za-~]/g

export function stripVTControlCharacters(text: unknown): string {
  validateString(text, 'str')
  return text.replace(controlSequences, '')
}
