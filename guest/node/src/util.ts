import * as native from 'cellar:native'
import { defineLazy, inspectCustom } from './internal/define'
import { once } from './internal/events/waiting'
import { forward } from './internal/forward'
import { inspectDefaults, withDefaults } from './internal/inspect-defaults'
import { callbackify, debuglog, deprecate, inherits, promisify } from './internal/util/functions'
import { colors, stripVTControlCharacters, styles, styleText } from './internal/util/style'
import { types } from './internal/util/types'
import { validateInteger, validateObject, validateSignal } from './internal/validate'

function inspect(
  value: unknown,
  options?: native.InspectOptions | boolean,
  depth?: number | null,
  inColor?: boolean,
): string {
  if (options === undefined && depth === undefined) return native.inspect(value, withDefaults())
  const positional = Object.entries({
    depth,
    colors: inColor,
    showHidden: typeof options === 'boolean' ? options : undefined,
  })
  const given = Object.fromEntries(positional.filter(([, setting]) => setting !== undefined))
  return native.inspect(value, withDefaults(typeof options === 'object' ? { ...given, ...options } : given))
}

function defaultOptions(): native.InspectOptions {
  inspectDefaults.options ??= Object.seal({
    showHidden: false,
    depth: 2,
    colors: false,
    customInspect: true,
    showProxy: false,
    maxArrayLength: 100,
    maxStringLength: 10000,
    breakLength: 80,
    compact: 3,
    sorted: false,
    getters: false,
    numericSeparator: false,
  })
  return inspectDefaults.options
}

Object.assign(inspect, { custom: inspectCustom, colors, styles })
Object.defineProperty(inspect, 'defaultOptions', {
  get: defaultOptions,
  set(options: unknown) {
    validateObject(options, 'options')
    Object.assign(defaultOptions(), options)
  },
})

const systemErrors = () =>
  require('./internal/util/system-errors') as typeof import('./internal/util/system-errors')

const util = {
  _extend: (target: object, source: unknown) =>
    Object.assign(target, typeof source === 'object' ? source : undefined),
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  format: (...args: unknown[]) => native.format(withDefaults(), args),
  styleText,

  formatWithOptions(options: unknown, ...args: unknown[]): string {
    validateObject(options, 'inspectOptions')
    return native.format(withDefaults(options), args)
  },

  inherits,
  inspect,
  isArray: Array.isArray,
  isDeepStrictEqual: (a: unknown, b: unknown, skipPrototype?: unknown) =>
    require('./internal/util/deep-equal').isDeepEqual(a, b, skipPrototype ? 'anyPrototype' : 'strict'),
  promisify,
  stripVTControlCharacters,
  toUSVString: (text: unknown) => `${text}`.toWellFormed(),

  async aborted(signal: AbortSignal, resource: unknown): Promise<unknown> {
    validateSignal(signal ?? null, 'signal')
    if (typeof resource !== 'function' && !Array.isArray(resource)) validateObject(resource, 'resource')
    return signal.aborted ? undefined : (await once(signal, 'abort'))[0]
  },

  types,
  parseEnv: (content: unknown) => require('./internal/util/parse-env').parseEnv(content),

  getCallSites: function getCallSites(count?: unknown): object[] {
    const limit = typeof count === 'object' || count === undefined ? 10 : count
    validateInteger(limit, 'frameCount', 1, 200)
    return require('./internal/callers')
      .callersOf(getCallSites, limit)
      .map((site: NodeJS.CallSite) => ({
        __proto__: null,
        functionName: site.getFunctionName() ?? '',
        scriptName: site.getFileName() ?? '',
        lineNumber: site.getLineNumber(),
        columnNumber: site.getColumnNumber(),
        column: site.getColumnNumber(),
      }))
  },

  getSystemErrorMap: () => systemErrors().all(),
  getSystemErrorName: (errno: unknown) => systemErrors().describe(errno)[0],
  getSystemErrorMessage: (errno: unknown) => systemErrors().describe(errno)[1],
  ...forward('util', 'diff MIMEParams MIMEType'),
}

defineLazy(util, 'parseArgs', () => require('./internal/util/parse-args').parseArgs)
for (const name of ['TextDecoder', 'TextEncoder'])
  defineLazy(util, name, () => require('./internal/web/encoding')[name])

export = util
