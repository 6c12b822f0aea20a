// An error crosses as a real error of the other side, so that it prints and can outlive its process.

import { defineHidden, named } from '../define'
import { PROGRAM_NAME } from './protocol'
import { ERROR_CLASSES, globals, lineage, nameOf, type Realm } from './realm'

/** `inherited` names the members that its class adds to the built-in `base`. */
export type ErrorOutline = [
  base: string,
  className: string,
  name: string,
  message: string,
  inherited: string[],
]

export function isError(value: object, realm: Realm): boolean {
  return lineage(value, realm).includes(Error.prototype) && !Object.hasOwn(value, 'constructor')
}

export function outlineError(error: Error, realm: Realm): ErrorOutline {
  const className = nameOf(error, realm)
  const text = [String(error.name), String(error.message)] as const
  if (className === 'DOMException' && error instanceof DOMException)
    return [className, className, ...text, []]
  const inherited: string[] = []
  for (const prototype of lineage(error, realm).slice(1)) {
    const base = ERROR_CLASSES.find((name) => globals[name].prototype === prototype)
    if (base !== undefined) return [base, className || base, ...text, inherited]
    inherited.push(...Object.getOwnPropertyNames(prototype))
  }
  return ['Error', className || 'Error', ...text, inherited]
}

/** `readOriginal` gives a member of the error that this one stands for, or else the fallback. */
export function makeError(
  [base, className, name, message, inherited]: ErrorOutline,
  readOriginal: (key: string, fallback: unknown) => unknown,
): Error {
  if (base === 'DOMException') return new DOMException(message, name)
  const builtIn = globals[base].prototype
  const error = Object.setPrototypeOf(new Error(), builtIn)
  if (className === base && inherited.length === 0) return error

  const prototype = Object.create(builtIn)
  for (const key of inherited) {
    Object.defineProperty(prototype, key, {
      get: () => readOriginal(key, Reflect.get(builtIn, key)),
      set: (value) => Object.defineProperty(error, key, { value, ...ORDINARY }),
      configurable: true,
    })
  }
  const standIn = className === base ? globals[base] : named(className, function standIn() {})
  if (className !== base) standIn.prototype = prototype
  defineHidden(prototype, 'constructor', standIn)
  defineHidden(prototype, 'name', name)
  defineHidden(prototype, 'message', message)
  return Object.setPrototypeOf(error, prototype)
}

const ORDINARY = { writable: true, enumerable: true, configurable: true }

/** Key, whether it is enumerable, and value, for each own property. */
export function readErrorProperties(error: object): unknown[] {
  return Object.getOwnPropertyNames(error).flatMap((key) => [
    key,
    Object.prototype.propertyIsEnumerable.call(error, key),
    key === 'stack' ? ownFrames(Reflect.get(error, key)) : Reflect.get(error, key),
  ])
}

/** Cuts a stack where the bridge's own frames begin. */
function ownFrames(stack: unknown): unknown {
  const at = typeof stack === 'string' ? stack.indexOf(`(${PROGRAM_NAME}:`) : -1
  return at < 0 ? stack : (stack as string).slice(0, (stack as string).lastIndexOf('\n', at))
}

/** With `keepObjects`, an object that the error already holds is not replaced by a copy of a copy. */
export function writeErrorProperties(error: object, properties: unknown[], keepObjects: boolean): void {
  for (let at = 0; at < properties.length; at += 3) {
    const [key, enumerable, value] = properties.slice(at, at + 3) as [string, boolean, unknown]
    const old = Object.getOwnPropertyDescriptor(error, key)?.value
    if (keepObjects && typeof value === 'object' && typeof old === 'object' && value && old) continue
    Reflect.defineProperty(error, key, { ...ORDINARY, enumerable, value })
  }
}
