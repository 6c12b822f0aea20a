// What the classes of the web platform have in common.

import { type InspectOptions, inspect } from 'cellar:native'
import { cloneMethod, defineHidden, exposeMembers, inspectCustom } from '../define'
import { invalidThis } from '../errors'

/** Passed to the constructors that only the library may call. */
export const internalKey = Symbol('internal')

export const toUsvString = (value: unknown) => `${value}`.toWellFormed()

/** The options for what is one level further in. */
export const nested = (options: InspectOptions, depth: number | null): InspectOptions => ({
  ...options,
  depth: depth === null ? null : depth - 1,
})

/** Makes `inspect` show some properties of a class whose state is private. */
export function showFields(prototype: object, read: (instance: never) => object): void {
  const methods = {
    [inspectCustom](this: object, depth: number | null, options: InspectOptions): string {
      if (Object(this) !== this) throw invalidThis(prototype.constructor.name)
      const { name } = this.constructor
      if (depth !== null && depth < 0) return `[${name}]`
      return `${name} ${inspect(read(this as never), { ...options, depth })}`
    },
  }
  defineHidden(prototype, inspectCustom, methods[inspectCustom])
}

/** Has `structuredClone` throw, where it would else give an empty object. */
export function refuseCloning(
  { prototype }: { prototype: object },
  message = 'Cannot clone object of unsupported type.',
): void {
  defineHidden(prototype, cloneMethod, () => {
    throw new (require('./dom-exception').DOMException)(message, 'DataCloneError')
  })
}

/** `shown` names the properties that `inspect` lists. */
export function defineInterface(type: { name: string; prototype: object }, shown?: string[]): void {
  const { name, prototype } = type
  exposeMembers(prototype)
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true })
  if (shown) showFields(prototype, (instance) => Object.fromEntries(shown.map((key) => [key, instance[key]])))
}

export function defineConstants(type: { prototype: object }, constants: Record<string, number>): void {
  for (const [name, value] of Object.entries(constants)) {
    for (const target of [type, type.prototype])
      Object.defineProperty(target, name, { value, enumerable: true })
  }
}
