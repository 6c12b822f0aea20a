// Stand-ins for the parts of a module that only a real Node has. Only using one starts Node.

import { kindOf } from 'cellar:native'
import { named } from './define'

type Forwarded = ((...args: unknown[]) => unknown) & (new (...args: unknown[]) => object)

/** Node's own module of this name, through the bridge. */
export function inNode(module: string): Record<string, Forwarded> {
  return require('./bridge').load(`node:${module}`, false)
}

/** Whether a value is the proxy of something in Node. Starts nothing. */
export const livesInNode = (value: unknown): boolean =>
  kindOf(value) === 'Proxy' && require('./bridge/remote').remotes.has(value)

function standIn(name: string, owner: () => Record<string, Forwarded>): Forwarded {
  function call(...args: unknown[]): unknown {
    return new.target ? new (owner()[name])(...args) : owner()[name](...args)
  }
  const isInstance = (value: unknown) => livesInNode(value) && value instanceof owner()[name]
  return Object.defineProperty(named(name, call), Symbol.hasInstance, { value: isInstance }) as Forwarded
}

/** `names` is separated by spaces. `Class.method` names a static method, after its class. */
export function forwardTo(owner: () => object, names: string): Record<string, Forwarded> {
  const members: Record<string, Forwarded> = {}
  const find = owner as () => Record<string, never>
  for (const path of names.split(' ')) {
    const [name, method] = path.split('.')
    if (method === undefined) members[name] = standIn(name, find)
    else Object.assign(members[name], { [method]: standIn(method, () => find()[name]) })
  }
  return members
}

export const forward = (module: string, names: string) => forwardTo(() => inNode(module), names)
