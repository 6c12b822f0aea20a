import { invalidType, invalidValue, typeError } from '../errors'
import { validateArray, validateBoolean, validateObject, validateString } from '../validate'

import process = require('../../process')

type Value = string | boolean

interface Option {
  type: 'string' | 'boolean'
  short?: string
  multiple?: boolean
  default?: Value | Value[]
}

interface Config {
  args?: string[]
  options?: Record<string, Option>
  strict?: boolean
  allowPositionals?: boolean
  allowNegative?: boolean
  tokens?: boolean
}

interface OptionToken {
  kind: 'option'
  name: string
  rawName: string
  index: number
  value: string | undefined
  inlineValue: boolean | undefined
}

type Token =
  | OptionToken
  | { kind: 'positional'; index: number; value: string }
  | { kind: 'option-terminator'; index: number }
type Options = Map<string, Option>

function validateOption(option: Option, name: string): void {
  validateObject(option, name)
  const { type, short, multiple, default: fallback } = option
  if (type !== 'string' && type !== 'boolean') throw invalidType(`${name}.type`, "('string|boolean')", type)
  if (Object.hasOwn(option, 'short')) {
    validateString(short, `${name}.short`)
    if (short.length !== 1) throw invalidValue(`${name}.short`, short, 'must be a single character')
  }
  if (Object.hasOwn(option, 'multiple')) validateBoolean(multiple, `${name}.multiple`)
  if (fallback === undefined) return
  const validate: (value: unknown, name: string) => void =
    type === 'string' ? validateString : validateBoolean
  if (multiple) {
    validateArray(fallback, `${name}.default`)
    for (const [index, item] of fallback.entries()) validate(item, `${name}.default[${index}]`)
  } else {
    validate(fallback, `${name}.default`)
  }
}

function tokenize(args: string[], options: Options): Token[] {
  const tokens: Token[] = []
  const takesValue = (name: string) => options.get(name)?.type === 'string'
  let next = 0
  let terminated = false

  function addOption(name: string, rawName: string, index: number, inline: string | undefined): void {
    const value = inline ?? (takesValue(name) && next < args.length ? args[next++] : undefined)
    tokens.push({
      kind: 'option',
      name,
      rawName,
      index,
      value,
      inlineValue: value === undefined ? value : inline !== undefined,
    })
  }

  function addShortGroup(group: string, index: number): void {
    for (let position = 1; position < group.length; position++) {
      const letter = group[position]
      const name = [...options].find(([, option]) => option.short === letter)?.[0] ?? letter
      addOption(name, `-${letter}`, index, (takesValue(name) && group.slice(position + 1)) || undefined)
      if (takesValue(name)) return
    }
  }

  while (next < args.length) {
    const index = next++
    const arg = args[index]
    if (terminated || arg.length < 2 || arg[0] !== '-') {
      tokens.push({ kind: 'positional', index, value: arg })
    } else if (arg === '--') {
      tokens.push({ kind: 'option-terminator', index })
      terminated = true
    } else if (arg[1] === '-') {
      const equals = arg.indexOf('=', 3)
      const rawName = equals < 0 ? arg : arg.slice(0, equals)
      addOption(rawName.slice(2), rawName, index, equals < 0 ? undefined : arg.slice(equals + 1))
    } else {
      addShortGroup(arg, index)
    }
  }
  return tokens
}

function checkUse(token: OptionToken, option: Option | undefined, allowPositionals: boolean): void {
  const { name, rawName, value } = token
  if (option === undefined) {
    const advice = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`
    throw typeError(
      'ERR_PARSE_ARGS_UNKNOWN_OPTION',
      `Unknown option '${rawName}'${allowPositionals ? advice : ''}`,
    )
  }
  const invalid = (message: string) => typeError('ERR_PARSE_ARGS_INVALID_OPTION_VALUE', message)
  const forms = `${option.short ? `-${option.short}, ` : ''}--${name}`
  if (option.type === 'string' && value === undefined)
    throw invalid(`Option '${forms} <value>' argument missing`)
  if (option.type === 'boolean' && value !== undefined)
    throw invalid(`Option '${forms}' does not take an argument`)
  if (!token.inlineValue && value !== undefined && value.length > 1 && value[0] === '-') {
    const example = rawName.startsWith('--') ? `'${rawName}=-XYZ'` : `'--${name}=-XYZ' or '${rawName}-XYZ'`
    throw invalid(
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
        `To specify an option argument starting with a dash use ${example}.`,
    )
  }
}

export function parseArgs(config: Config = {}): object {
  const {
    args = process.argv.slice(2),
    options: declared = {},
    strict = true,
    allowNegative = false,
  } = config
  const { allowPositionals = !strict, tokens: wantsTokens = false } = config
  validateArray(args, 'args')
  for (const [name, flag] of Object.entries({
    strict,
    allowPositionals,
    tokens: wantsTokens,
    allowNegative,
  })) {
    validateBoolean(flag, name)
  }
  validateObject(declared, 'options')
  const options: Options = new Map(Object.entries(declared))
  for (const [name, option] of options) validateOption(option, `options.${name}`)

  const tokens = tokenize(args, options)
  const values: Record<string, Value | Value[]> = Object.create(null)
  const positionals: string[] = []
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!allowPositionals) {
        const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`
        throw typeError('ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL', message)
      }
      positionals.push(token.value)
    }
    if (token.kind !== 'option') continue
    const mayNegate = allowNegative && token.name.startsWith('no-') && token.value === undefined
    const isNegated = mayNegate && (!strict || options.get(token.name.slice(3))?.type === 'boolean')
    if (isNegated) token.name = token.name.slice(3)
    const option = options.get(token.name)
    if (strict) checkUse(token, option, allowPositionals)
    if (token.name === '__proto__') continue
    const value = token.value ?? !isNegated
    values[token.name] = option?.multiple ? [...((values[token.name] ?? []) as Value[]), value] : value
  }
  for (const [name, option] of options) {
    if (option.default !== undefined && name !== '__proto__') values[name] ??= option.default
  }
  return wantsTokens ? { values, positionals, tokens } : { values, positionals }
}
