// The proxy that stands for an object or function of the other side.

import { defineHidden, inspectCustom, named } from '../define'
import type { Peer } from './peer'
import { Op, type ProxyKind } from './protocol'
import { pairs, twinPrototype } from './realm'

/** Where a module's export can be found again in a new process. */
export interface Origin {
  /** Points the remote at the new process, if it can. */
  reconnect(): void
  noteMember(key: PropertyKey, value: unknown): void
}

export const remotes = new WeakMap<object, Remote>()

const NONE: readonly unknown[] = []
const INSPECT_OPTIONS =
  'showHidden colors maxArrayLength maxStringLength breakLength compact sorted getters numericSeparator'.split(
    ' ',
  )

function show(this: object, depth: number | null, options: Record<string, unknown>): string {
  const remote = remotes.get(this) as Remote
  if (remote.peer.loss !== undefined && remote.origin === undefined)
    return `[${remote.name || 'Object'}: lost]`
  const chosen = Object.fromEntries(INSPECT_OPTIONS.map((name) => [name, options[name]]))
  return remote.connected().inspectRemote(remote.id, { ...chosen, depth })
}

const classes = new Map<string, object>()

/** `inspect` looks past a proxy at its target, and a preview that runs no code shows only its name. */
function makeTarget(kind: ProxyKind, name: string): object {
  if (kind === 'object') {
    let prototype = classes.get(name)
    if (prototype === undefined) {
      prototype = named(name || 'Object', class {}).prototype
      defineHidden(prototype, inspectCustom, show)
      classes.set(name, prototype)
    }
    return Object.create(prototype)
  }
  // A bound function can be constructed, and has no fixed `prototype` that the traps must agree with.
  const target = kind === 'array' ? [] : named(name, makeTarget.bind(undefined))
  defineHidden(target, inspectCustom, show)
  return target
}

export class Remote implements ProxyHandler<object> {
  readonly proxy: object
  readonly #isNative: boolean
  declare origin: Origin | undefined
  /** Each runs once, before the next call of this function. */
  declare beforeCall: (() => void)[] | undefined

  constructor(
    public peer: Peer,
    public id: number,
    kind: ProxyKind,
    readonly name: string,
  ) {
    this.#isNative = kind === 'native'
    this.proxy = new Proxy(makeTarget(kind, name), this)
    remotes.set(this.proxy, this)
  }

  /** Throws if the object went with its process. This may change `id`. */
  connected(): Peer {
    if (this.peer.loss === undefined) return this.peer
    this.origin?.reconnect()
    this.peer.throwIfLost()
    return this.peer
  }

  #ask(op: number, first?: unknown, rest = NONE): unknown {
    return this.connected().request(op, this.id, first, rest, this.#isNative)
  }

  apply(_: object, self: unknown, args: unknown[]): unknown {
    if (this.beforeCall !== undefined) for (const task of this.beforeCall.splice(0)) task()
    return this.connected().request(Op.Apply, this.id, self, args, this.#isNative)
  }

  construct(_: object, args: unknown[], newTarget: { prototype: object }): object {
    const made = this.#ask(Op.Construct, newTarget, args) as object
    if (newTarget === this.proxy) return made
    if (!remotes.has(made)) return Object.setPrototypeOf(made, newTarget.prototype)
    // A subclass's private fields are on the proxy, so no other may take its place.
    this.peer.pinned.push(made)
    return made
  }

  get(_: object, key: PropertyKey, receiver: unknown): unknown {
    if (receiver !== this.proxy) return this.#ask(Op.Get, key, [receiver])
    return this.connected().readProperty(this, key)
  }

  set(_: object, key: PropertyKey, value: unknown, receiver: unknown): boolean {
    return this.#ask(Op.Set, key, [value, receiver]) as boolean
  }

  has(_: object, key: PropertyKey): boolean {
    return this.#ask(Op.Has, key) as boolean
  }

  deleteProperty(_: object, key: PropertyKey): boolean {
    return this.#ask(Op.Delete, key) as boolean
  }

  ownKeys(): (string | symbol)[] {
    return this.#ask(Op.Keys) as (string | symbol)[]
  }

  /** A proxy may call a property fixed only if its target has it so. */
  getOwnPropertyDescriptor(target: object, key: PropertyKey): PropertyDescriptor | undefined {
    const fields = this.#ask(Op.Describe, key) as unknown[] | undefined
    if (fields === undefined) return undefined
    const property: PropertyDescriptor = Object.fromEntries(pairs(fields))
    const local = Object.getOwnPropertyDescriptor(target, key)
    if (local?.configurable !== false) return { ...property, configurable: true }
    return local.writable ? { ...local, value: property.value } : local
  }

  defineProperty(target: object, key: PropertyKey, property: PropertyDescriptor): boolean {
    const isDefined = this.#ask(Op.Define, key, Object.entries(property).flat()) as boolean
    if (isDefined && property.configurable === false) Reflect.defineProperty(target, key, property)
    return isDefined
  }

  getPrototypeOf(): object | null {
    const prototype = this.#ask(Op.GetPrototype) as object | string | null
    return typeof prototype === 'string' ? (twinPrototype(prototype, this.peer.realm) as object) : prototype
  }

  setPrototypeOf(_: object, prototype: object | null): boolean {
    return this.#ask(Op.SetPrototype, prototype) as boolean
  }

  preventExtensions(): boolean {
    throw new TypeError('An object on the other side of the Node bridge cannot be frozen or sealed')
  }
}
