// The session's end of the bridge, for the life of one Node process.

import * as native from 'cellar:native'
import { type Context, currentContext, within } from '../async-context'
import { plainError, throwLater } from '../errors'
import { changedVariables, env, envState } from '../process/env'
import { Copies } from './copies'
import { Peer } from './peer'
import { startNode } from './process'
import { Flag, type Frame, Op } from './protocol'
import { Reads } from './reads'
import type { Realm } from './realm'
import { type Remote, remotes } from './remote'

const { decodeWith, receive, send } = native

/** An instance, so that Node gets a proxy to hand back and not a copy. */
class Stores {
  constructor(readonly context: Context) {}
}

let latest: Stores | undefined

const realm: Realm = {
  kindOf: native.kindOf,
  toBase64: (bytes) => native.decode(bytes, 'base64'),
  fromBase64: (text) => native.encode(text, 'base64'),
  isNative: () => false,
  inspect: native.inspect,
  require: (id) => require(id),
  context() {
    const context = currentContext()
    if (context === undefined) return undefined
    if (latest?.context !== context) latest = new Stores(context)
    return latest
  },
  within: (stores, work) => within((stores as Stores | undefined)?.context, work),
}

export class Connection extends Peer {
  readonly #channel: native.Handle
  readonly #decoder = native.makeDecoder('utf-8', false, true) as native.Decoder
  readonly #reads = new Reads((serial, copies) => {
    const changes = this.codec.encodeChanges(copies)
    if (changes !== null) this.post([Op.Patch, serial, changes, false])
  })
  /** Node stands still until this side says `end`. */
  #hasTurn = false
  #turnsEnded = 0
  #willNudge = false
  #nodeWantsTurn = false
  #nodeHasTurn = false
  #isIdle = false
  #directory = native.workingDirectory()
  #envRevision = envState.revision

  constructor(purpose: string) {
    super(realm, 1)
    this.#channel = startNode(purpose)
    Object.assign(this.services, {
      print: native.write,
      forget: () => this.#reads.stable.clear(),
      uncaught: throwLater,
      setVariable: (name: string, value?: string) =>
        value === undefined ? delete env[name] : Reflect.set(env, name, value),
      unhandled: (reason: unknown) => Promise.reject(reason),
      wake: () => {
        this.#nodeWantsTurn = true
      },
      yield: () => {
        this.#nodeHasTurn = false
        this.takeTurn()
      },
      idle: (turnsEnded: number) => this.#setIdle(turnsEnded === this.#turnsEnded && !this.#hasTurn),
    })
    const owners = () => this.#owners()
    native.watch(this.#channel, {
      kind: 'Node bridge',
      get owners() {
        return owners()
      },
      event: (message) => this.#onEvent(message as native.Message),
      lost: (error) => this.#lose(error),
    })
  }

  call(service: string, ...args: unknown[]): unknown {
    return this.request(Op.Service, 0, service, args)
  }

  protected tell(service: string, ...values: unknown[]): void {
    this.call(service, ...values)
  }

  /** Lets Node run, and blocks until `isDone`. False if Node has nothing left to do, or cannot run now. */
  waitUntil(isDone: () => boolean): boolean {
    while (!isDone()) {
      if (this.depth > 0 || this.#isIdle) return false
      if (this.#hasTurn || this.#nodeWantsTurn) this.#passTurn()
      else this.handle(this.nextFrame())
    }
    return true
  }

  override readProperty(remote: Remote, key: PropertyKey): unknown {
    const known = this.#reads.stable.get(remote)?.get(key)
    if (known !== undefined && this.#envRevision === envState.revision) {
      if (known.borrowed !== undefined) this.#reads.touch(known.borrowed)
      return known.value
    }
    const copies = new Copies()
    const reply = this.exchange(Op.Get, remote.id, key, [], copies)
    const value = this.outcome(reply, copies)
    const borrowed = copies.list.length > 0 ? this.#reads.borrow(reply[1] as number, copies) : undefined
    if (reply[4] === Flag.Stable) this.#reads.remember(remote, key, value, borrowed)
    remote.origin?.noteMember(key, value)
    return value
  }

  override inspectRemote(id: number, options: object): string {
    const text = super.inspectRemote(id, options)
    // A cell's result is shown after its last promise job.
    send(this.#channel, '')
    return text
  }

  /** Node gets a proxy even for plain data, so that what it writes there is not lost. */
  protected answerGet(
    serial: number,
    target: object,
    [key, receiver = target]: unknown[],
    copies: Copies,
  ): Frame {
    return [
      Op.Return,
      serial,
      this.codec.encode(Reflect.get(target, key as PropertyKey, receiver), copies, 0),
      null,
    ]
  }

  protected takeTurn(): void {
    if (this.loss !== undefined) this.throwIfLost()
    if (!this.#willNudge) {
      this.#willNudge = true
      native.queueMicrotask(this.#nudge)
      // The next cell may begin before the event that ends this turn.
      const directory = native.workingDirectory()
      if (directory !== this.#directory) this.notify('changeDirectory', directory)
      this.#directory = directory
    }
    if (!this.#hasTurn) {
      this.#hasTurn = true
      this.#setIdle(false)
    }
    if (this.#envRevision !== envState.revision) {
      this.#envRevision = envState.revision
      this.notify('changeEnvironment', JSON.stringify(changedVariables()))
    }
    if (this.#reads.borrowed.length > 0) this.#reads.writeBackRecent()
  }

  /** Even an empty write brings an event, and events come only when this side's turn is over. */
  readonly #nudge = () => {
    this.#willNudge = false
    if (this.loss === undefined) send(this.#channel, '')
  }

  #setIdle(isIdle: boolean): void {
    if (isIdle !== this.#isIdle) native.keepAlive(this.#channel, !isIdle)
    this.#isIdle = isIdle
  }

  #passTurn(): void {
    this.#reads.finish()
    if (this.#nodeWantsTurn) {
      this.#nodeWantsTurn = false
      this.#nodeHasTurn = true
      this.takeTurn()
      this.post([Op.Notice, 'go'])
      this.flush()
      while (this.#nodeHasTurn) this.handle(this.nextFrame())
    } else {
      this.#hasTurn = false
      this.#turnsEnded++
      this.post([Op.Notice, 'end'])
      this.flush()
    }
  }

  #onEvent(message: native.Message): void {
    try {
      this.#accept(message)
      if (this.#hasTurn && !this.#nodeWantsTurn) this.#passTurn()
      while (this.frames.hasFrame) this.handle(this.nextFrame())
      if (this.#nodeWantsTurn) this.#passTurn()
    } catch (error) {
      if (this.loss === undefined) throw error
      native.write('stderr', `warning[PTC-R002]: ${this.loss}.\n`)
    }
  }

  protected override beforeReply(): void {
    this.takeTurn()
  }

  protected flush(): void {
    send(this.#channel, this.outbox)
    this.outbox = ''
  }

  protected nextFrame(): Frame {
    const { frames } = this
    while (!frames.hasFrame) {
      let message = receive(this.#channel)
      while (message?.type === 'sent') message = receive(this.#channel)
      this.#accept(message ?? this.abandon('its cell was stopped'))
    }
    try {
      return frames.take()
    } catch (error) {
      this.abandon(`it sent something unreadable (${(error as Error).message})`)
    }
  }

  #accept(message: native.Message): void {
    if (message.type === 'data') {
      // The other stream has what Node writes past `process.stdout` and `process.stderr`.
      if (message.stream === 1) this.frames.add(decodeWith(this.#decoder, message.bytes, false) as string)
      else native.write('stderr', new Uint8Array(message.bytes))
    } else if (message.type === 'exit') {
      this.#printLastWords()
      const how =
        message.code === null ? `was killed by signal ${message.signal}` : `exited with code ${message.code}`
      this.abandon(`its process ${how}`)
    }
  }

  /** The news of an exit can overtake the output that explains it. */
  #printLastWords(): void {
    for (let message = receive(this.#channel, 20); message; message = receive(this.#channel, 20)) {
      this.#accept(message)
    }
    while (this.frames.hasFrame) {
      const frame = this.nextFrame()
      if (frame[1] === 'print') this.handle(frame)
    }
  }

  protected abandon(reason: string): never {
    const error = lossError(`this Node bridge ended when ${reason}`)
    native.release(this.#channel)
    this.#lose(error)
    throw error
  }

  override throwIfLost(): void {
    if (this.loss !== undefined) throw lossError(this.loss)
  }

  /** Callbacks are among them, so that a promise which one would resolve is rejected. */
  #owners(): unknown[] {
    const { imports, exports, pending } = this.codec
    const isDead = (value: object) => remotes.has(value) && remotes.get(value)?.origin === undefined
    return [
      ...imports.standIns().filter(isDead),
      ...[...pending.values()].map(({ promise }) => promise),
      ...[...exports.byValue.keys()].filter((value) => typeof value === 'function'),
    ]
  }

  #lose(error: Error): void {
    const { imports, exports, pending } = this.codec
    this.loss = error.message
    for (const { reject } of pending.values()) reject(error)
    for (const table of [imports, exports, pending, this.lent, this.#reads.stable]) table.clear()
    this.#reads.borrowed = []
    this.pinned.length = 0
  }
}

const lossError = (message: string) => plainError('ERR_CELLAR_HANDLE_LOST', message)
