// One end of the bridge. It makes requests and serves them, in the same way on both sides.

import { Codec } from './codec'
import { Copies } from './copies'
import { Filling } from './filling'
import { attachmentLine, FrameReader } from './frames'
import { Flag, type Frame, Op, type Wire } from './protocol'
import { nameOf, pairs, type Realm, twinPrototype } from './realm'
import type { Remote } from './remote'

export type Services = Record<string, (...args: never[]) => unknown>
type Callable = (...args: unknown[]) => unknown

export abstract class Peer {
  readonly codec: Codec
  readonly frames = new FrameReader()
  /** Why the other side is gone, once it is. */
  loss: string | undefined
  /** Proxies that are never released. */
  readonly pinned: object[] = []
  /** By serial, the copies that a `Patch` may still change. */
  protected readonly lent = new Map<number, Copies>()
  protected readonly services: Services
  /** How many of the other side's requests are being served. */
  protected depth = 0
  /** Frames that go out with the next `flush`. */
  protected outbox = ''
  #serial: number
  #attachments = 0
  /** The context of the request that comes next. */
  #nextContext: object | undefined

  /** One side's serials are odd, and the other's even. */
  constructor(
    readonly realm: Realm,
    firstSerial: number,
  ) {
    this.codec = new Codec(this, realm)
    this.#serial = firstSerial
    this.services = {
      release: (released: string) => this.codec.exports.release(JSON.parse(released)),
      context: (context: object) => {
        this.#nextContext = context
      },
      settle: (id: number, isFulfilled: boolean, outcome: unknown) => {
        this.codec.pending.get(id)?.[isFulfilled ? 'resolve' : 'reject'](outcome)
        this.codec.pending.delete(id)
      },
    }
  }

  /** Makes sure that the other side is listening. */
  protected abstract takeTurn(): void
  protected abstract flush(): void
  /** Blocks. */
  protected abstract nextFrame(): Frame
  /** Ends a conversation that cannot go on. */
  protected abstract abandon(reason: string): never
  /** Calls one of the other side's services, from a turn of this side's own. */
  protected abstract tell(service: string, ...values: unknown[]): void
  /** The reply to a `Get`. */
  protected abstract answerGet(serial: number, target: object, args: unknown[], copies: Copies): Frame

  throwIfLost(): void {}

  protected beforeReply(): void {}

  readProperty(remote: Remote, key: PropertyKey): unknown {
    return this.request(Op.Get, remote.id, key, [])
  }

  inspectRemote(id: number, options: object): string {
    return this.request(Op.Inspect, id, undefined, Object.entries(options).flat()) as string
  }

  reportSettled(id: number, isFulfilled: boolean, outcome: unknown): void {
    if (this.loss !== undefined) return
    try {
      this.tell('settle', id, isFulfilled, outcome)
    } catch (error) {
      if (this.loss === undefined) this.tell('settle', id, false, error)
    }
  }

  /** Queues text that needs no escaping, and gives its number. */
  attach(text: string): number {
    this.outbox += attachmentLine(++this.#attachments, text)
    return this.#attachments
  }

  protected post(frame: Frame): void {
    this.outbox += `${JSON.stringify(frame)}\n`
  }

  /** Queues a call of a service that gives no reply. */
  protected notify(service: string, ...values: unknown[]): void {
    const copies = new Copies()
    this.post([Op.Notice, service, ...values.map((value) => this.encodeResult(value, copies))])
  }

  protected encodeResult(value: unknown, copies: Copies): Wire {
    return this.codec.encode(value, copies, Infinity)
  }

  /** Only a call's arguments are copied. `first` is its `this` or `new.target`, or a property's key. */
  request(op: number, id: number, first: unknown, rest: readonly unknown[], isNative?: boolean): unknown {
    const copies = new Copies()
    if (isNative) copies.takesMethods = true
    return this.outcome(this.exchange(op, id, first, rest, copies), copies)
  }

  /** Sends a request, and serves the other side until the reply comes. */
  protected exchange(
    op: number,
    id: number,
    first: unknown,
    rest: readonly unknown[],
    copies: Copies,
  ): Frame {
    const { codec } = this
    this.takeTurn()
    if (codec.imports.needsSweep) this.#sweep()
    this.#serial += 2
    const serial = this.#serial
    const head = [op, serial, id, codec.encode(first, copies, 0)]
    const request = codec.encodeAll(head, rest, copies, op <= Op.Service ? Infinity : 0)
    const context = this.realm.context()
    if (context !== undefined) this.notify('context', context)
    this.post(request)
    const lends = copies.list.length > 0
    if (lends) this.lent.set(serial, copies)
    this.flush()
    for (;;) {
      const frame = this.nextFrame()
      if (frame[0] === Op.Return || frame[0] === Op.Throw) {
        if (frame[1] !== serial) this.abandon('the bridge fell out of step')
        if (lends && frame[4] !== Flag.StillFilling) this.lent.delete(serial)
        return frame
      }
      this.handle(frame)
    }
  }

  protected outcome(reply: Frame, copies: Copies): unknown {
    if (reply[3] !== null) this.codec.applyChanges(reply[3], copies)
    if (reply[0] === Op.Throw) throw this.codec.decode(reply[2], new Copies())
    return typeof reply[2] === 'object' ? this.codec.decode(reply[2], copies) : reply[2]
  }

  #sweep(): void {
    const released = this.codec.imports.sweep()
    if (released.length > 0) this.notify('release', JSON.stringify(released))
  }

  /** Takes any frame but a reply. */
  protected handle(frame: Frame): void {
    if (frame[0] === Op.Notice) {
      Reflect.apply(
        this.services[frame[1] as string],
        undefined,
        this.codec.decodeAll(frame, 2, new Copies()),
      )
    } else if (frame[0] === Op.Patch) {
      const copies = this.lent.get(frame[1] as number)
      if (copies !== undefined) this.codec.applyChanges(frame[2], copies)
      if (frame[3]) this.lent.delete(frame[1] as number)
    } else {
      const context = this.#nextContext
      this.#nextContext = undefined
      this.depth++
      try {
        if (context === this.realm.context()) this.#serve(frame)
        else this.realm.within(context, () => this.#serve(frame))
      } finally {
        this.depth--
      }
    }
  }

  #serve(request: Frame): void {
    const { 0: op, 1: serial, 2: id } = request as number[]
    const copies = new Copies()
    let reply: Frame
    try {
      const args = this.codec.decodeAll(request, 3, copies)
      const target =
        op === Op.Service ? this.services[args[0] as string] : (this.codec.exports.get(id) as object)
      if (op <= Op.Service) reply = this.#answerCall(op, serial, target as Callable, args, copies)
      else if (op === Op.Get) reply = this.answerGet(serial, target, args, copies)
      else {
        const levels = op === Op.Keys || op === Op.Describe ? 1 : 0
        reply = [Op.Return, serial, this.codec.encode(this.#reflect(op, target, args), copies, levels), null]
      }
    } catch (error) {
      reply = [Op.Throw, serial, this.#encodeFailure(error), null]
    }
    this.beforeReply()
    if (this.codec.imports.needsSweep) this.#sweep()
    this.post(reply)
    this.flush()
  }

  /** Its copies are numbered afresh, since half a reply may have been written. */
  #encodeFailure(error: unknown): Wire {
    try {
      return this.encodeResult(error, new Copies())
    } catch {
      return this.encodeResult(new Error('A thrown value could not cross the Node bridge'), new Copies())
    }
  }

  #answerCall(op: number, serial: number, target: Callable, args: unknown[], copies: Copies): Frame {
    const first = args.shift()
    const filling = copies.list.length > 0 && copies.hasBytes() ? this.#fillLater(serial, copies) : undefined
    filling?.untilCalled(args.at(-1))
    let result: unknown
    try {
      result =
        op === Op.Construct
          ? Reflect.construct(target, args, first as Callable)
          : Reflect.apply(target, first, args)
    } catch (error) {
      if (filling !== undefined) filling.isOpen = false
      const changes = this.codec.encodeChanges(copies)
      return [Op.Throw, serial, this.#encodeFailure(error), changes]
    }
    filling?.untilSettled(result, this.realm)
    const changes = this.codec.encodeChanges(copies)
    const flag = filling?.isOpen ? Flag.StillFilling : Flag.None
    return [Op.Return, serial, this.encodeResult(result, copies), changes, flag]
  }

  #fillLater(serial: number, copies: Copies): Filling {
    return new Filling(() => {
      if (this.loss === undefined) this.post([Op.Patch, serial, this.codec.encodeChanges(copies), true])
    })
  }

  #reflect(op: number, target: object, [first, ...rest]: unknown[]): unknown {
    const key = first as PropertyKey
    switch (op) {
      case Op.Set:
        return Reflect.set(target, key, rest[0], rest[1])
      case Op.Has:
        return Reflect.has(target, key)
      case Op.Delete:
        return Reflect.deleteProperty(target, key)
      case Op.Keys:
        return Reflect.ownKeys(target)
      case Op.Describe: {
        const property = Reflect.getOwnPropertyDescriptor(target, key)
        return property && Object.entries(property).flat()
      }
      case Op.Define:
        return Reflect.defineProperty(target, key, Object.fromEntries(pairs(rest)))
      case Op.GetPrototype: {
        const name = nameOf(target, this.realm)
        return twinPrototype(name, this.realm) === target ? name : Reflect.getPrototypeOf(target)
      }
      case Op.SetPrototype:
        return Reflect.setPrototypeOf(target, first as object | null)
      default:
        return this.realm.inspect(target, Object.fromEntries(pairs(rest)))
    }
  }
}
