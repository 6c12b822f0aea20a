// Splits a stream into lines. Editing them, as on a terminal, is left to Node.

import type { Readable, Writable } from 'node:stream'
import { defineHidden } from '../define'
import { AbortError, invalidValue, plainError } from '../errors'
import { addAbortListener, iterateEvents } from '../events/waiting'
import { inNode } from '../forward'
import { validateSignal } from '../validate'

import EventEmitter = require('../events/emitter')
import stringDecoder = require('../../string_decoder')

export interface Options {
  input: Readable
  output?: Writable & { isTTY?: boolean }
  completer?: unknown
  terminal?: boolean
  prompt?: string
  crlfDelay?: number
  escapeCodeTimeout?: number
  signal?: AbortSignal
}

export type Arguments = [
  first: Options | Readable,
  output?: Options['output'],
  completer?: unknown,
  terminal?: boolean,
]

const lineEnding = /\r\n|[\r\n\u2028\u2029]/

function splitLines(text: string): string[] {
  const isPlain = !text.includes('\r') && !text.includes('\u2028') && !text.includes('\u2029')
  return isPlain ? text.split('\n') : text.split(lineEnding)
}

function toOptions(...[first, output, completer, terminal]: Arguments): Options {
  return (first && 'input' in first ? first : { input: first, output, completer, terminal }) as Options
}

function isTerminal(args: Arguments): boolean {
  const { terminal, output } = toOptions(...args)
  return Boolean(terminal ?? output?.isTTY)
}

export const ask = Symbol('ask')

/** `createInterface`, and a constructor like it, for Node's module of this name. */
export function makersOf(type: new (...args: Arguments) => LineReader, module: string) {
  function Interface(...args: Arguments): object {
    if (isTerminal(args)) return inNode(module).createInterface(...args) as object
    return Reflect.construct(type, args, new.target ?? Interface)
  }
  Interface.prototype = type.prototype
  defineHidden(type.prototype, 'constructor', Interface)
  return { Interface, createInterface: (...args: Arguments) => Interface(...args) }
}

export class LineReader extends EventEmitter {
  input: Readable
  output: Writable | undefined
  terminal = false
  line = ''
  crlfDelay: number
  escapeCodeTimeout: number
  declare paused?: boolean
  declare closed?: boolean
  #prompt: string
  #question: { text: string; answer(line: string): void } | undefined
  #decoder = Reflect.construct(stringDecoder.StringDecoder, [])
  #partial = ''
  /** When the last chunk ended in a carriage return, whose line feed may open the next. */
  #returnTime: number | undefined
  #lines: AsyncIterableIterator<unknown> | undefined

  constructor(...args: Arguments) {
    super()
    const options = toOptions(...args)
    const { escapeCodeTimeout = 500 } = options
    if (!Number.isFinite(escapeCodeTimeout)) throw invalidValue('input.escapeCodeTimeout', escapeCodeTimeout)
    this.escapeCodeTimeout = escapeCodeTimeout
    if (options.completer !== undefined && typeof options.completer !== 'function') {
      throw invalidValue('completer', options.completer)
    }
    validateSignal(options.signal, 'options.signal')
    this.input = options.input
    this.output = options.output
    this.crlfDelay = Math.max(100, options.crlfDelay || 0)
    this.#prompt = options.prompt ?? '> '
    this.#listen()
    if (options.signal) {
      const subscription = addAbortListener(options.signal, () => this.close())
      this.once('close', () => subscription[Symbol.dispose]())
    }
    this.input.resume()
  }

  #listen(): void {
    const listeners = Object.entries({
      data: (chunk: unknown) => this.#receive(chunk),
      error: (error: unknown) => this.emit('error', error),
      end: () => {
        if (this.#partial !== '') this.emit('line', this.#partial)
        this.close()
      },
    })
    for (const [name, listener] of listeners) this.input.on(name, listener)
    this.once('close', () => {
      for (const [name, listener] of listeners) this.input.removeListener(name, listener)
    })
  }

  #receive(chunk: unknown): void {
    let text: string = this.#decoder.write(chunk)
    if (text === '') return
    if (
      this.#returnTime !== undefined &&
      text[0] === '\n' &&
      Date.now() - this.#returnTime <= this.crlfDelay
    ) {
      text = text.slice(1)
    }
    this.#returnTime = text.endsWith('\r') ? Date.now() : undefined
    const lines = splitLines(text)
    lines[0] = this.#partial + lines[0]
    this.#partial = lines.pop() as string
    for (let index = 0; index < lines.length; index++) {
      const question = this.#question
      this.#question = undefined
      if (question) question.answer(lines[index])
      else this.emit('line', lines[index])
    }
  }

  #checkOpen(): void {
    if (this.closed) throw plainError('ERR_USE_AFTER_CLOSE', 'readline was closed')
  }

  [ask](
    text: string,
    signal: AbortSignal | undefined,
    answer: (line: string) => void,
    fail?: (error: Error) => void,
  ): void {
    validateSignal(signal, 'options.signal')
    if (signal?.aborted) {
      fail?.(new AbortError(signal))
      return
    }
    this.#checkOpen()
    if (this.#question === undefined) {
      const subscription =
        signal &&
        addAbortListener(signal, () => {
          this.#question = undefined
          this.output?.write('\r\n')
          fail?.(new AbortError(signal))
        })
      this.#question = {
        text,
        answer(line) {
          subscription?.[Symbol.dispose]()
          answer(line)
        },
      }
    }
    this.prompt()
  }

  getPrompt(): string {
    return this.#question?.text ?? this.#prompt
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt
  }

  prompt(): void {
    if (this.paused) this.resume()
    this.output?.write(this.getPrompt())
  }

  write(data: unknown): void {
    this.#checkOpen()
    if (this.paused) this.resume()
    if (data !== undefined) this.#receive(data)
  }

  pause(): this | undefined {
    this.#checkOpen()
    if (this.paused) return undefined
    this.input.pause()
    this.paused = true
    this.emit('pause')
    return this
  }

  resume(): this | undefined {
    this.#checkOpen()
    if (!this.paused) return undefined
    this.input.resume()
    this.paused = false
    this.emit('resume')
    return this
  }

  close(): void {
    if (this.closed) return
    this.pause()
    this.closed = true
    this.emit('close')
  }

  [Symbol.dispose](): void {
    this.close()
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<unknown> {
    this.#lines ??= iterateEvents(this, 'line', { close: ['close'], highWaterMark: 1024 }, (args) => args[0])
    return this.#lines
  }
}
