// Running code in the session's own realm. Only Node can make another.

import { runScript } from 'cellar:native'
import { unsupported } from './internal/errors'
import { type Callback, validateArray, validateObject, validateString } from './internal/validate'
import { createContext, isContext, runInContext, runInNewContext } from './internal/vm-context'

function checkOptions(options: unknown): void {
  if (options === undefined || typeof options === 'string') return
  validateObject(options, 'options')
  for (const name of ['timeout', 'breakOnSigint', 'parsingContext']) {
    if (Reflect.get(options, name)) throw unsupported(`In this context, the option ${name}`)
  }
}

function filenameIn(options: unknown): string {
  const { filename = 'evalmachine.<anonymous>' } =
    typeof options === 'string' ? { filename: options } : Object(options)
  validateString(filename, 'options.filename')
  return filename
}

class Script {
  readonly #code: string
  readonly #filename: string

  constructor(code: unknown, options?: unknown) {
    checkOptions(options)
    this.#code = `${code}`
    this.#filename = filenameIn(options)
    // A syntax error is due now, and nothing may run yet.
    Function(this.#code.replace(/^#!/, '//'))
  }

  runInThisContext(options?: unknown): unknown {
    checkOptions(options)
    return runScript(this.#code, this.#filename)
  }

  runInNewContext(context?: Record<string, unknown>, options?: unknown): unknown {
    return runInNewContext(this.#code, context, options)
  }

  runInContext(globals: Record<string, unknown>, options?: unknown): unknown {
    return runInContext(this.#code, globals, options)
  }
}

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
    return runScript(`${code}`, filenameIn(options))
  },

  isContext,
  createContext,
  runInContext,
  runInNewContext,
}
