// Running code in the session's own realm. Only Node can make another, for one call.

import { invalidType, refusing, unsupported } from './internal/errors'
import { forward, inNode } from './internal/forward'
import { type Callback, validateArray, validateObject, validateString } from './internal/validate'

// biome-ignore lint/security/noGlobalEval: running code is what this module is for
const evaluate = globalThis.eval

const refused = (name: string) => refusing(name, `A context that lasts (vm.${name})`)

function checkOptions(options: unknown): void {
  if (options === undefined || typeof options === 'string') return
  validateObject(options, 'options')
  for (const name of ['timeout', 'breakOnSigint', 'parsingContext']) {
    if (Reflect.get(options, name)) throw unsupported(`Outside runInNewContext, the option ${name}`)
  }
}

class Script {
  readonly #code: string

  constructor(code: unknown, options?: unknown) {
    checkOptions(options)
    this.#code = `${code}`
    // A syntax error is due now, and nothing may run yet.
    Function(this.#code.replace(/^#!/, '//'))
  }

  runInThisContext(options?: unknown): unknown {
    checkOptions(options)
    return evaluate(this.#code)
  }

  runInNewContext(context?: unknown, options?: unknown): unknown {
    return inNode('vm').runInNewContext(this.#code, context, options)
  }
}

const runInContext = refused('runInContext')
Object.assign(Script.prototype, { runInContext })

function compileFunction(code: unknown, parameters: unknown = [], options: unknown = {}): Callback {
  validateString(code, 'code')
  validateArray(parameters, 'params')
  for (const [index, name] of parameters.entries()) validateString(name, `params[${index}]`)
  validateObject(options, 'options')
  checkOptions(options)
  const { contextExtensions: scopes = [] } = options as { contextExtensions?: unknown }
  validateArray(scopes, 'options.contextExtensions')
  // Checks the parts one by one, so that none can reach outside its place.
  Function(...(parameters as string[]), code)
  const within = scopes.map((_, index) => `with (this[${index}]) `).join('')
  return Function(`${within}return function (${parameters.join(', ')}) {\n${code}\n}`).call(scopes)
}

export = {
  Script,
  compileFunction,
  createScript: (code: unknown, options?: unknown) => new Script(code, options),

  runInThisContext(code: unknown, options?: unknown): unknown {
    checkOptions(options)
    return evaluate(`${code}`)
  },

  isContext(value: unknown): boolean {
    if (typeof value !== 'object' || value === null) throw invalidType('object', 'of type object', value)
    return false
  },

  createContext: refused('createContext'),
  runInContext,
  ...forward('vm', 'runInNewContext'),
}
