import { type Handle, keepAlive, kill, type Message, nextTick, release, watch } from 'cellar:native'
import type { Readable } from 'node:stream'
import { inThisContext } from '../async-context'
import { FastBuffer } from '../buffer/bytes'
import { defineLazy } from '../define'
import { AbortError } from '../errors'
import { addAbortListener } from '../events/waiting'
import { setActive } from '../process/active'
import { Timeout } from '../timers'
import { validateSignal } from '../validate'
import { type Command, signalName, signalNumber, start } from './command'
import { Input, Output } from './pipes'
import { type Plumbing, toStdio } from './stdio'

import EventEmitter = require('../events/emitter')

/** Starts the child, and gives its piped outputs by stream number. */
export let launch: (child: ChildProcess, command: Command) => (Output | undefined)[]

export class ChildProcess extends EventEmitter {
  connected = false
  signalCode: string | null = null
  exitCode: number | null = null
  killed = false
  spawnfile: string | null = null
  declare spawnargs: string[]
  declare pid: number | undefined
  declare stdio: unknown[]
  #handle: Handle | undefined
  #isRunning = false
  #isReferenced = true
  #input: Input | undefined
  #outputs: (Output | undefined)[] = []
  /** Outputs that the program reads keep it alive whether or not the child does. */
  #ownOutputs: Output[] = []
  /** The outputs that are piped to streams given as `stdio`. */
  readonly #joined: Readable[] = []
  #hasClosed = false
  /** What must be undone when the child ends. */
  #limits: Disposable[] = []

  static {
    launch = (child, command) => {
      child.#launch(command)
      return child.#outputs
    }
  }

  #launch(command: Command): void {
    validateSignal(command.options.signal, 'options.signal')
    const stdio = toStdio(command.options.stdio)
    const hosts = stdio.map(({ host }) => host)
    const started = start(command, hosts, 'spawn')
    this.spawnfile = command.file
    this.spawnargs = [command.options.argv0 ?? command.file, ...command.args]
    if (started instanceof Error) {
      this.#connect(stdio)
      this.#isRunning = true
      nextTick(() => this.#fail(started, (started as NodeJS.ErrnoException).errno as number))
      return
    }
    ;[this.#handle, this.pid] = started
    this.#isRunning = true
    setActive(this, 'ProcessWrap', true)
    this.#connect(stdio)
    watch(started[0], {
      kind: 'command',
      owners: [this],
      event: inThisContext((message: Message) => this.#receive(message)),
      lost: (error) => this.#fail(error, null),
    })
    nextTick(() => this.emit('spawn'))
    this.#limit(command)
  }

  #connect(stdio: Plumbing[]): void {
    const pipes = stdio.map(({ host, echo, stream }, number) => {
      if (host !== 'pipe') return undefined
      if (number === 0) {
        this.#input = new Input(this.#handle)
        if (!stream) return this.#input
        // A child may exit without reading all of its input.
        const input = this.#input.stream
        stream.pipe(input).on('error', () => stream.unpipe(input))
        this.#limits.push({ [Symbol.dispose]: () => stream.unpipe(input) })
        return undefined
      }
      const output = new Output(this.#handle, number, () => this.#settle())
      this.#outputs[number] = output
      if (echo) output.sink = (bytes) => echo.write(bytes)
      else if (stream) this.#join(output.stream, stream)
      else this.#ownOutputs.push(output)
      return echo || stream ? undefined : output
    })
    const streamAt = (number: number) => pipes[number]?.stream ?? null
    defineLazy(this, 'stdin', () => streamAt(0))
    defineLazy(this, 'stdout', () => streamAt(1))
    defineLazy(this, 'stderr', () => streamAt(2))
    defineLazy(this, 'stdio', () => [0, 1, 2].map(streamAt))
  }

  #join(output: Readable, to: NodeJS.WritableStream): void {
    const stop = () => output.destroy()
    output.pipe(to, { end: false }).once('close', stop)
    output.once('close', () => to.off('close', stop))
    this.#joined.push(output)
  }

  #limit({ options: { timeout, signal, killSignal } }: Command): void {
    if (timeout) this.#limits.push(new Timeout(() => this.kill(killSignal ?? undefined), timeout, [], false))
    if (!signal) return
    const abort = () => {
      if (this.kill(killSignal ?? undefined)) this.emit('error', new AbortError(signal))
    }
    this.#limits.push(addAbortListener(signal, abort))
  }

  #receive(message: Message): void {
    if (message.type === 'data') this.#outputs[message.stream]?.data(new FastBuffer(message.bytes))
    else if (message.type === 'end') this.#outputs[message.stream]?.end()
    else if (message.type === 'sent') this.#input?.sent(message.error)
    else if (message.type === 'exit') {
      // In Node the child writes there itself, and so has written all of it by now.
      const unfinished = this.#joined.find((output) => !output.closed)
      if (unfinished) return void unfinished.once('close', () => this.#receive(message))
      this.signalCode = signalName(message.signal)
      this.#finish(message.code)
      this.emit('exit', this.exitCode, this.signalCode)
    }
  }

  /** Queues what follows first, so that it happens even if a listener for the ending throws. */
  #finish(code: number | null, loss?: Error): void {
    this.#isRunning = false
    setActive(this, 'ProcessWrap', false)
    this.exitCode = code
    for (const limit of this.#limits.splice(0)) limit[Symbol.dispose]()
    this.#input?.close(loss)
    nextTick(() => {
      for (const output of this.#outputs) output?.drain()
      this.#settle()
    })
  }

  /** The child could not be started, or is lost. */
  #fail(error: Error, code: number | null): void {
    const isLost = this.#handle !== undefined
    this.#handle = undefined
    this.#finish(code, error)
    nextTick(() => {
      for (const output of this.#outputs) {
        if (isLost) output?.destroy(error)
        else output?.end()
      }
    })
    this.emit('error', error)
  }

  #settle(): void {
    if (this.#hasClosed) return
    if (this.#isRunning || this.#outputs.some((output) => output && !output.isClosed)) {
      this.#hold()
      return
    }
    this.#hasClosed = true
    if (this.#handle !== undefined) release(this.#handle)
    this.#handle = undefined
    this.emit('close', this.exitCode, this.signalCode)
  }

  #hold(): void {
    if (this.#handle === undefined) return
    setActive(this, 'ProcessWrap', this.#isRunning && this.#isReferenced)
    const isRead = this.#ownOutputs.some((output) => output.isReferenced && !output.isClosed)
    keepAlive(this.#handle, this.#isReferenced || isRead)
  }

  kill(signal: unknown = 'SIGTERM'): boolean {
    const number = signal === 0 ? 0 : signalNumber(signal)
    if (this.#handle === undefined || !this.#isRunning) return false
    // A child that has just ended counts as signalled until its end is reported, as in Node.
    kill(this.#handle, number)
    this.killed = true
    return true
  }

  ref(): void {
    this.#isReferenced = true
    this.#hold()
  }

  unref(): void {
    this.#isReferenced = false
    this.#hold()
  }

  [Symbol.dispose](): void {
    if (!this.killed) this.kill()
  }
}
