// Node's end of the bridge.

import { type Copies, newContents } from '../internal/bridge/copies'
import { Peer, type Services } from '../internal/bridge/peer'
import { Flag, type Frame, Op, Tag, type Wire } from '../internal/bridge/protocol'
import { Pipes } from './pipes'
import { dataProperty, isJson, realm } from './realm'

const MAX_STABLE_READS = 32
const MAX_LENT_READS = 256

// Fake timers replace the global ones.
const [{ nextTick }, enqueue, later] = [process, queueMicrotask, setImmediate]

export class Session extends Peer {
  readonly #pipes = new Pipes(this.frames, () => this.#onFrames())
  /** The session has said `go`, and listens until this side yields. */
  #hasTurn = false
  #willYield = false
  #turnsEnded = 0
  /** The reads that the session may repeat without asking. */
  #stable: { target: object; key: PropertyKey; value: unknown; copies: Copies }[] = []
  readonly #lentReads: number[] = []

  constructor() {
    super(realm, 0)
    this.offer({
      go: () => {
        this.#hasTurn = true
      },
      end: () => {
        this.#turnsEnded++
        this.#stable = []
      },
    })
  }

  offer(services: Services): void {
    Object.assign(this.services, services)
  }

  print(channel: string, chunk: string | Uint8Array): void {
    this.notify('print', channel, chunk)
    this.flush()
  }

  /** With no value, the variable was deleted. */
  reportVariable(name: string, value: string | undefined): void {
    this.notify('setVariable', name, value)
  }

  /** Node would exit now. It stays for the session's sake, and does not hold the session. */
  rest(): void {
    this.notify('idle', this.#turnsEnded)
    this.flush()
    this.#pipes.hold(true)
  }

  tell(service: string, ...values: unknown[]): void {
    this.notify(service, ...values)
    this.#yieldSoon()
  }

  #onFrames(): void {
    if (this.frames.hasFrame) this.#standStill()
  }

  /** Serves the session until its turn ends. */
  #standStill(): void {
    for (const ended = this.#turnsEnded; ended === this.#turnsEnded; ) this.handle(this.nextFrame())
    this.#pipes.unblock()
    this.#pipes.hold(false)
    if (this.frames.hasFrame) later(() => this.#onFrames())
  }

  protected takeTurn(): void {
    if (this.#hasTurn || this.depth > 0) return
    this.notify('wake')
    this.flush()
    while (!this.#hasTurn) this.handle(this.nextFrame())
    this.#yieldSoon()
  }

  /** A tick that a promise job queues runs after all the promise jobs. */
  #yieldSoon(): void {
    if (this.#willYield) return
    this.#willYield = true
    const giveTurn = () => {
      this.#willYield = false
      this.#hasTurn = false
      this.notify('yield')
      this.flush()
      this.#standStill()
    }
    enqueue(() => nextTick(giveTurn))
  }

  protected answerGet(serial: number, target: object, args: unknown[], copies: Copies): Frame {
    const [key, receiver = target] = args as [PropertyKey, unknown]
    const isStable = args.length === 1 && dataProperty(target, key) !== undefined
    const value = Reflect.get(target, key, receiver)
    const wire = this.codec.encode(value, copies, key === 'prototype' || key === '__proto__' ? 0 : Infinity)
    if (copies.list.length > 0) {
      this.lent.set(serial, copies)
      if (this.#lentReads.push(serial) > MAX_LENT_READS) this.lent.delete(this.#lentReads.shift() as number)
    }
    if (this.#stable.length >= MAX_STABLE_READS || !this.#readsHold()) this.#forget()
    if (isStable) this.#stable.push({ target, key, value, copies })
    return [Op.Return, serial, wire, null, isStable ? Flag.Stable : Flag.None]
  }

  #readsHold(): boolean {
    return this.#stable.every(({ target, key, value, copies }) => {
      const property = dataProperty(target, key)
      const isSame = property !== undefined && Object.is(property.value, value)
      return isSame && copies.list.every((copy) => newContents(copy, realm) === undefined)
    })
  }

  #forget(): void {
    this.#stable = []
    this.outbox = `${JSON.stringify([Op.Notice, 'forget'])}\n${this.outbox}`
  }

  protected override encodeResult(value: unknown, copies: Copies): Wire {
    const isPlain = typeof value === 'object' && isJson(value, new Set(copies.list.map((copy) => copy.value)))
    return isPlain ? [Tag.Json, value as Wire] : super.encodeResult(value, copies)
  }

  protected flush(): void {
    if (!this.#readsHold()) this.#forget()
    this.#pipes.write(this.outbox)
    this.outbox = ''
  }

  protected nextFrame(): Frame {
    return this.#pipes.read()
  }

  protected abandon(reason: string): never {
    this.print('stderr', `${reason}\n`)
    process.exit(1)
  }
}
