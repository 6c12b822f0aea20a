// Turns values into what a frame can carry, and back.

import { type Copies, type Copy, newContents } from './copies'
import {
  type ErrorOutline,
  isError,
  makeError,
  outlineError,
  readErrorProperties,
  writeErrorProperties,
} from './errors'
import type { Peer } from './peer'
import { Op, type ProxyKind, Tag, type Wire } from './protocol'
import { intrinsicNumbers, intrinsics, nameOf, pairs, type Realm } from './realm'
import { Exports, Imports } from './references'
import { Remote, remotes } from './remote'
import { byteShapes, shapeOf, shapes } from './shapes'

const UNDEFINED = [Tag.Undefined]
const MAX_INLINE_BASE64 = 256

type Settlers = Record<'resolve' | 'reject', (outcome: unknown) => void>

export class Codec {
  readonly exports = new Exports()
  readonly imports = new Imports()
  /** The other side's promises that have not settled. */
  readonly pending = new Map<number, Settlers & { promise: object }>()
  /** The ids of the errors, promises and symbols that stand for the other side's. */
  readonly #homes = new WeakMap<object, number>()
  readonly #symbols = new Map<number, symbol>()
  readonly #symbolHomes = new Map<symbol, number>()

  constructor(
    private readonly peer: Peer,
    private readonly realm: Realm,
  ) {}

  /** Containers are copied `levels` deep. Below that they cross as proxies. */
  encode(value: unknown, copies: Copies, levels: number): Wire {
    switch (typeof value) {
      case 'string':
      case 'boolean':
        return value
      case 'number':
        if (value === 0 ? 1 / value > 0 : value - value === 0) return value
        return [Tag.Number, value === 0 ? '-0' : String(value)]
      case 'undefined':
        return UNDEFINED
      case 'bigint':
        return [Tag.BigInt, String(value)]
      case 'symbol':
        return this.#encodeSymbol(value)
      default:
        return value === null ? null : this.#encodeObject(value as object, copies, levels)
    }
  }

  /** Appends the values to `wire`. */
  encodeAll(wire: Wire[], values: readonly unknown[], copies: Copies, levels: number): Wire[] {
    for (let at = 0; at < values.length; at++) wire.push(this.encode(values[at], copies, levels))
    return wire
  }

  #encodeSymbol(symbol: symbol): Wire {
    const intrinsic = intrinsicNumbers.get(symbol)
    if (intrinsic !== undefined) return [Tag.Intrinsic, intrinsic]
    const key = Symbol.keyFor(symbol)
    if (key !== undefined) return [Tag.RegisteredSymbol, key]
    const home = this.#symbolHomes.get(symbol)
    if (home !== undefined) return [Tag.Yours, home]
    return [Tag.Symbol, this.exports.add(symbol).id, symbol.description ?? null]
  }

  #encodeObject(value: object, copies: Copies, levels: number): Wire {
    const remote = remotes.get(value)
    if (remote !== undefined) {
      remote.connected()
      return [Tag.Yours, remote.id]
    }
    const intrinsic = intrinsicNumbers.get(value)
    if (intrinsic !== undefined) return [Tag.Intrinsic, intrinsic]
    if (typeof value === 'function') return this.reference(value)
    const seen = copies.numberOf(value)
    if (seen !== undefined) return [Tag.Seen, seen]

    const kind = this.realm.kindOf(value)
    const shape = shapeOf(value, kind, copies.takesMethods)
    if (shape !== undefined && (levels > 0 || !shapes[shape].isContainer)) {
      const contents = shapes[shape].read(value as never, this.realm)
      const copy = { value, shape, contents }
      copies.list.push(copy)
      return this.#encodeContents([Tag.Copy, shape], copy, copies, levels - 1)
    }
    if (kind === 'Promise') return this.#encodePromise(value as Promise<unknown>, copies)
    const isKnown = this.exports.byValue.get(value)?.wire !== undefined
    if (kind === 'Error' || (!isKnown && isError(value, this.realm)))
      return this.#encodeError(value as Error, copies)
    return this.reference(value)
  }

  #encodeContents(wire: Wire[], { shape, contents }: Copy, copies: Copies, levels: number): Wire[] {
    const text = contents[0] as string
    const isLong = shape in byteShapes && text.length > MAX_INLINE_BASE64
    return isLong
      ? [...wire, [Tag.Attachment, this.peer.attach(text)]]
      : this.encodeAll(wire, contents, copies, levels)
  }

  /** Writes an object as one that the other side reaches through a proxy. */
  reference(value: object): Wire[] {
    const entry = this.exports.add(value)
    if (entry.wire === undefined) {
      entry.wire = [Tag.Mine, entry.id, this.#proxyKind(value), nameOf(value, this.realm)]
    }
    return entry.wire
  }

  #proxyKind(value: object): ProxyKind {
    if (typeof value === 'function') return this.realm.isNative(value) ? 'native' : 'function'
    return Array.isArray(value) ? 'array' : 'object'
  }

  #encodePromise(promise: Promise<unknown>, copies: Copies): Wire {
    const home = this.#homes.get(promise)
    if (home !== undefined) return [Tag.Yours, home]
    const { id } = this.exports.add(promise)
    Promise.prototype.then.call(
      promise,
      (value) => this.peer.reportSettled(id, true, value),
      (reason) => this.peer.reportSettled(id, false, reason),
    )
    return this.encodeAll([Tag.Promise, id], Object.entries(promise).flat(), copies, 0)
  }

  /** An error that goes home has a negative id, and brings the properties that it was given meanwhile. */
  #encodeError(error: Error, copies: Copies): Wire {
    copies.errors ??= new Set()
    const properties = copies.errors.has(error) ? [] : readErrorProperties(error)
    copies.errors.add(error)
    const home = this.#homes.get(error)
    const head =
      home === undefined ? [this.exports.add(error).id, outlineError(error, this.realm)] : [-home, null]
    return this.encodeAll([Tag.Error, ...head], properties, copies, Infinity)
  }

  /** The copies that have changed since they crossed, or `null`. */
  encodeChanges(copies: Copies): Wire[] | null {
    let changes: Wire[] | null = null
    for (let at = 0, count = copies.list.length; at < count; at++) {
      const contents = newContents(copies.list[at], this.realm)
      if (contents === undefined) continue
      copies.list[at].contents = contents
      changes ??= []
      changes.push(this.#encodeContents([at], copies.list[at], copies, Infinity))
    }
    return changes
  }

  applyChanges(changes: Wire, copies: Copies): void {
    for (const change of (changes ?? []) as Wire[][]) {
      const copy = copies.list[change[0] as number]
      copy.contents = this.decodeAll(change, 1, copies)
      shapes[copy.shape].fill(copy.value as never, copy.contents, this.realm)
    }
  }

  decodeAll(wire: Wire[], start: number, copies: Copies): unknown[] {
    const values: unknown[] = wire.slice(start)
    for (let at = 0; at < values.length; at++) {
      if (typeof values[at] === 'object') values[at] = this.decode(values[at] as Wire, copies)
    }
    return values
  }

  decode(wire: Wire, copies: Copies): unknown {
    if (typeof wire !== 'object' || wire === null) return wire
    const detail = wire[1]
    const id = detail as number
    switch (wire[0]) {
      case Tag.Undefined:
        return undefined
      case Tag.Mine:
        return (
          this.imports.receive(id) ??
          this.imports.add(id, new Remote(this.peer, id, wire[2] as ProxyKind, wire[3] as string).proxy)
        )
      case Tag.Yours:
        return this.exports.get(id)
      case Tag.Json:
        return detail
      case Tag.Copy:
        return this.#decodeCopy(wire, copies)
      case Tag.Attachment:
        return this.peer.frames.takeAttachment(id)
      case Tag.Seen:
        return copies.list[id].value
      case Tag.Number:
        return Number(detail)
      case Tag.BigInt:
        return BigInt(detail as string)
      case Tag.Symbol:
        return this.#symbols.get(id) ?? this.#makeSymbol(id, wire[2] as string | null)
      case Tag.RegisteredSymbol:
        return Symbol.for(detail as string)
      case Tag.Intrinsic:
        return intrinsics[id]
      case Tag.Promise:
        return Object.assign(
          this.imports.receive(id) ?? this.#makePromise(id),
          Object.fromEntries(pairs(this.decodeAll(wire, 2, copies))),
        )
      default:
        return this.#decodeError(wire, copies)
    }
  }

  #decodeCopy(wire: Wire[], copies: Copies): object {
    const shape = shapes[wire[1] as string]
    const contents = shape.isContainer ? [] : (this.decodeAll(wire, 2, copies) as string[])
    const copy = {
      value: shape.make(contents, this.realm),
      shape: wire[1] as string,
      contents: contents as unknown[],
    }
    copies.list.push(copy)
    if (shape.isContainer) {
      copy.contents = this.decodeAll(wire, 2, copies)
      shape.fill(copy.value as never, copy.contents, this.realm)
    }
    return copy.value
  }

  #makeSymbol(id: number, description: string | null): symbol {
    const symbol = Symbol(description ?? undefined)
    this.#symbols.set(id, symbol)
    this.#symbolHomes.set(symbol, id)
    return symbol
  }

  #makePromise(id: number): object {
    let settlers!: Settlers
    const promise = new Promise((resolve, reject) => {
      settlers = { resolve, reject }
    })
    this.pending.set(id, { promise, ...settlers })
    return this.#adopt(id, promise)
  }

  #adopt(id: number, standIn: object): object {
    this.#homes.set(standIn, id)
    return this.imports.add(id, standIn)
  }

  #decodeError(wire: Wire[], copies: Copies): object {
    const id = wire[1] as number
    const readOriginal = (key: string, fallback: unknown) =>
      this.peer.loss === undefined ? this.peer.request(Op.Get, id, key, []) : fallback
    const error =
      id < 0
        ? (this.exports.get(-id) as object)
        : (this.imports.receive(id) ?? this.#adopt(id, makeError(wire[2] as ErrorOutline, readOriginal)))
    writeErrorProperties(error, this.decodeAll(wire, 3, copies), id < 0)
    return error
  }
}
