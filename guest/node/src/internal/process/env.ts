// `process.env`. The host's variables are read on each use; the heap holds only a cell's changes.

import { environment, platform, setTimeZone, variable } from 'cellar:native'
import { cloneMethod, defineHidden, inspectCustom } from '../define'
import { typeError } from '../errors'

/** A change with no value is a deletion. */
const changes = new Map<string, { name: string; value: string | undefined }>()

/** `revision` goes up with each change. */
export const envState = { revision: 0 }

const keyOf = (name: string) => (platform().os === 'win32' ? name.toUpperCase() : name)

function read(name: string | symbol): string | undefined {
  if (typeof name === 'symbol') return undefined
  const change = changes.size > 0 ? changes.get(keyOf(name)) : undefined
  return change ? change.value : variable(name)
}

function record(name: string, value: string | undefined): void {
  changes.set(keyOf(name), { name, value })
  envState.revision++
  if (keyOf(name) === 'TZ') setTimeZone(value)
}

function assign(key: string | symbol, given: unknown): true {
  const name = `${key as string}`
  // The system's strings end at a null.
  const [value] = `${given}`.split('\0', 1)
  if (name !== '' && !name.includes('=')) record(name, value)
  return true
}

/** What cells have set, and with no value, what they have deleted. */
export const changedVariables = () => [...changes.values()]

/** What `spawn` takes for the session's variables. The host's own, which may be secrets, stay out of the heap. */
export function inheritance(): { pairs: [string, string][]; inheritedExcept: string[] } {
  const changed = changedVariables()
  return {
    pairs: changed.flatMap(({ name, value }) =>
      value === undefined ? [] : [[name, value] as [string, string]],
    ),
    inheritedExcept: changed.map(({ name }) => name),
  }
}

function variables(): [name: string, value: string][] {
  const inherited = environment()
  if (changes.size === 0) return inherited
  const present = new Map(inherited.map((pair) => [keyOf(pair[0]), pair]))
  for (const [key, { name, value }] of changes) {
    if (value === undefined) present.delete(key)
    else present.set(key, [present.get(key)?.[0] ?? name, value])
  }
  return [...present.values()]
}

// `inspect` and `structuredClone` look past a proxy at its target.
const target: Record<string, string | undefined> = {}
for (const method of [inspectCustom, cloneMethod]) defineHidden(target, method, () => ({ ...env }))

export const env: Record<string, string | undefined> = new Proxy(target, {
  get: (_, name) => read(name) ?? Reflect.get(target, name),
  set: (_, name, value) => assign(name, value),
  has: (_, name) => read(name) !== undefined || name in Object.prototype,
  ownKeys: () => variables().map(([name]) => name),
  preventExtensions: () => false,

  deleteProperty(_, name) {
    if (typeof name === 'string') record(name, undefined)
    return true
  },

  getOwnPropertyDescriptor(_, name) {
    const value = read(name)
    return value === undefined ? undefined : { value, writable: true, enumerable: true, configurable: true }
  },

  defineProperty(_, name, { value, writable, enumerable, configurable, get, set }) {
    if (writable && enumerable && configurable) return assign(name, value)
    const complaint =
      get || set
        ? 'does not accept an accessor(getter/setter) descriptor'
        : 'only accepts a configurable, writable, and enumerable data descriptor'
    throw typeError('ERR_INVALID_OBJECT_DEFINE_PROPERTY', `'process.env' ${complaint}`)
  },
})
