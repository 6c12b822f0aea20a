// Helpers that wrap or join functions.

import { format, nextTick, platform } from 'cellar:native'
import { defineHidden, promisifyCustom, resultNames } from '../define'
import { invalidType, plainError } from '../errors'
import { env } from '../process/env'
import { stderr } from '../process/stdio'
import { emitWarning, warnOnce } from '../process/warnings'
import { type Callback, validateFunction, validateString } from '../validate'

export function promisify(original: unknown): Callback {
  validateFunction(original, 'original')
  const custom: unknown = Reflect.get(original, promisifyCustom)
  if (custom) {
    validateFunction(custom, 'util.promisify.custom')
    defineHidden(custom, promisifyCustom, custom)
    return custom
  }
  const names: string[] | undefined = Reflect.get(original, resultNames)
  function promisified(this: unknown, ...args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      Reflect.apply(original as Callback, this, [
        ...args,
        (error: unknown, ...values: unknown[]) => {
          if (error) reject(error)
          else
            resolve(names ? Object.fromEntries(names.map((name, index) => [name, values[index]])) : values[0])
        },
      ])
    })
  }
  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original))
  defineHidden(promisified, promisifyCustom, promisified)
  return Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original))
}
promisify.custom = promisifyCustom

export function callbackify(original: unknown): Callback {
  validateFunction(original, 'original')
  function callbackified(this: unknown, ...args: unknown[]): void {
    const callback = args.pop()
    validateFunction(callback, 'last argument')
    const finish = (...outcome: unknown[]) => nextTick(() => callback.apply(this, outcome))
    const falsy = (reason: unknown) =>
      Object.assign(plainError('ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'), {
        reason,
      })
    Reflect.apply(original as () => Promise<unknown>, this, args).then(
      (value: unknown) => finish(null, value),
      (reason: unknown) => finish(reason || falsy(reason)),
    )
  }
  return Object.defineProperties(callbackified, {
    ...Object.getOwnPropertyDescriptors(original),
    length: { value: original.length + 1 },
    name: { value: `${original.name}Callbackified` },
  })
}

export function inherits(child: Callback | null | undefined, parent: Callback | null | undefined): void {
  if (child === undefined || child === null) throw invalidType('ctor', 'of type function', child)
  if (parent === undefined || parent === null) throw invalidType('superCtor', 'of type function', parent)
  if (parent.prototype === undefined) throw invalidType('superCtor.prototype', 'of type object', undefined)
  defineHidden(child, 'super_', parent)
  Object.setPrototypeOf(child.prototype, parent.prototype)
}

export function deprecate(original: Callback, message: string, code?: string): Callback {
  if (code !== undefined) validateString(code, 'code')
  let warned = false
  function deprecated(this: unknown, ...args: unknown[]): unknown {
    if (!warned) (code === undefined ? emitWarning : warnOnce)(message, 'DeprecationWarning', code)
    warned = true
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args)
  }
  if (original.prototype) deprecated.prototype = original.prototype
  Object.defineProperty(deprecated, 'length', { value: original.length })
  return Object.setPrototypeOf(deprecated, original)
}

export function debuglog(section: string, onFirstUse?: (log: Callback) => void): Callback {
  const name = section.toUpperCase()
  const isEnabled = () =>
    (env.NODE_DEBUG?.toUpperCase().split(',') ?? []).some((pattern) =>
      new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`).test(name),
    )
  let used = false
  function log(...args: unknown[]): void {
    if (!used) {
      used = true
      onFirstUse?.(log)
    }
    if (isEnabled()) stderr.write(`${name} ${platform().pid}: ${format(undefined, args)}\n`)
  }
  return Object.defineProperty(log, 'enabled', { get: isEnabled, enumerable: true, configurable: true })
}
