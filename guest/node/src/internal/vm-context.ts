// A context of `vm`. Its globals live in Node, and the program's object becomes a view of them.

import { defineHidden, inspectCustom } from './define'
import { invalidType } from './errors'
import { inNode } from './forward'

type Globals = Record<string, unknown>

interface Context {
  remote: Globals
  /** The names for which the program's object already leads to `remote`. */
  linked: Set<string>
}

const contexts = new WeakMap<object, Context>()

export function isContext(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) throw invalidType('object', 'of type object', value)
  return contexts.has(value)
}

/** Carries over the names that either side has added or deleted. */
function link(globals: Globals, { remote, linked }: Context): void {
  const inRemote = new Set(Object.keys(remote))
  for (const name of new Set([...Object.keys(globals), ...inRemote])) {
    const isLocal = Object.hasOwn(globals, name)
    if (!linked.has(name)) {
      if (isLocal) remote[name] = globals[name]
      const set = (value: unknown) => Reflect.set(remote, name, value)
      Object.defineProperty(globals, name, {
        get: () => remote[name],
        set,
        enumerable: true,
        configurable: true,
      })
      linked.add(name)
    } else if (!isLocal || !inRemote.has(name)) {
      delete globals[name]
      delete remote[name]
      linked.delete(name)
    }
  }
}

export function createContext(globals: Globals = {}, options?: unknown): object {
  if (isContext(globals)) return globals
  const vm = inNode('vm')
  // An instance stays in Node, where a plain object would be copied.
  const remote = vm.createContext(vm.runInThisContext('new (class {})()'), options) as Globals
  contexts.set(globals, { remote, linked: new Set() })
  defineHidden(globals, inspectCustom, () => ({ ...globals }))
  return globals
}

export function runInContext(code: unknown, globals: Globals, options?: unknown): unknown {
  const context = isContext(globals) && contexts.get(globals)
  if (!context) throw invalidType('contextifiedObject', 'an vm.Context', globals)
  link(globals, context)
  try {
    return inNode('vm').runInContext(code, context.remote, options)
  } finally {
    link(globals, context)
  }
}

const hasMethod = (value: unknown) =>
  typeof value === 'function' ||
  (typeof value === 'object' && Object.values(value ?? {}).some((member) => typeof member === 'function'))

/** With the inherited ones, short of `Object.prototype`. */
function namesOf(object: object | null): string[] {
  if (object === null || object === Object.prototype) return []
  return [...Object.getOwnPropertyNames(object), ...namesOf(Object.getPrototypeOf(object))]
}

export function runInNewContext(code: unknown, globals: Globals = {}, options?: unknown): unknown {
  if (isContext(globals)) return runInContext(code, globals, options)
  const isData =
    Object.getPrototypeOf(globals) === Object.prototype && !Object.values(globals).some(hasMethod)
  if (isData) return inNode('vm').runInNewContext(code, globals, options)
  // Node would get a proxy, which hides the context's own globals, or a copy that our functions do not change.
  const before = Object.fromEntries(namesOf(globals).map((name) => [name, globals[name]]))
  const view = createContext({ ...before }) as Globals
  try {
    return runInContext(code, view, options)
  } finally {
    for (const name of Object.keys({ ...before, ...view })) {
      if (!Object.hasOwn(view, name)) Reflect.deleteProperty(globals, name)
      else if (!Object.is(view[name], before[name])) Reflect.set(globals, name, view[name])
    }
  }
}
