import { nextTick } from 'cellar:native'
import { invalidType } from '../errors'
import { validateString } from '../validate'

type Warning = Error & { code?: string; detail?: string }
type WarningOptions = { type?: string; code?: string; detail?: string }

// Loaded late, because `process` is an emitter and emitters warn.
const currentProcess = (): NodeJS.Process => require('../../process')

function toWarning(warning: unknown, typeOrOptions: unknown, givenCode: unknown): Warning {
  const isOptions =
    typeof typeOrOptions === 'object' && typeOrOptions !== null && !Array.isArray(typeOrOptions)
  const positional = typeof typeOrOptions === 'function' ? {} : { type: typeOrOptions, code: givenCode }
  const { type, code, detail } = (isOptions ? typeOrOptions : positional) as WarningOptions
  if (type !== undefined) validateString(type, 'type')
  if (code !== undefined && typeof code !== 'function') validateString(code, 'code')
  if (warning instanceof Error) return warning
  if (typeof warning !== 'string')
    throw invalidType('warning', 'of type string or an instance of Error', warning)
  const made: Warning = new Error(warning)
  made.name = type || 'Warning'
  if (typeof code === 'string') made.code = code
  if (typeof detail === 'string') made.detail = detail
  Error.captureStackTrace(made, emitWarning)
  return made
}

export function emitWarning(given: unknown, typeOrOptions?: unknown, code?: unknown): void {
  const process = currentProcess()
  const warning = toWarning(given, typeOrOptions, code)
  const isDeprecation = warning.name === 'DeprecationWarning'
  if (isDeprecation && process.noDeprecation) return
  nextTick(() => {
    if (isDeprecation && process.throwDeprecation) throw warning
    process.emit('warning', warning)
  })
}

const warned = new Set<string>()

/** Warns only the first time for each code, or for each type if there is no code. */
export function warnOnce(message: string, type: string, code?: string): void {
  if (warned.has(code ?? type)) return
  warned.add(code ?? type)
  emitWarning(message, type, code)
}

export const warnDeprecated = (code: string, message: string) => warnOnce(message, 'DeprecationWarning', code)

export function printWarning(warning: Warning): void {
  if (!(warning instanceof Error)) return
  const process = currentProcess()
  const code = warning.code ? `[${warning.code}] ` : ''
  const detail = typeof warning.detail === 'string' ? `\n${warning.detail}` : ''
  process.stderr.write(`(node:${process.pid}) ${code}${warning}${detail}\n`)
}
