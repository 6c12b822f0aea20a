// The content of a request or response. It becomes a web stream only if the program asks for one.

import { decode } from 'cellar:native'
import type { ReadableStream } from 'node:stream/web'
import { Buffer } from '../buffer/buffer'
import { fromText, isAnyArrayBuffer, viewBytes } from '../buffer/bytes'
import { bytesMethod } from '../define'
import type { Blob } from '../web/blob'
import type { FormData } from './form-data'
import type { Headers } from './headers'

/** Bytes that are still to come. */
export interface Source {
  /** `undefined` at the end. */
  read(): Promise<Uint8Array | undefined>
  cancel(reason?: unknown): unknown
}

const loadStreams = () => require('../../stream/web') as typeof import('node:stream/web')
const loadBlob = () => require('../web/blob') as typeof import('../web/blob')
const loadMultipart = () => require('./multipart') as typeof import('./multipart')

const tagOf = (value: unknown): unknown => Object(value)[Symbol.toStringTag]

interface Chunks {
  next(): Promise<{ done?: boolean; value?: unknown }>
  return?(reason: unknown): unknown
}

function fromIterator(iterator: Chunks, convert: (chunk: unknown) => Uint8Array): Source {
  return {
    async read() {
      const { done, value } = await iterator.next()
      return done ? undefined : convert(value)
    },
    cancel: (reason) => iterator.return?.(reason),
  }
}

function requireBytes(chunk: unknown): Uint8Array {
  if (chunk instanceof Uint8Array) return chunk
  throw new TypeError('Received non-Uint8Array chunk')
}

function toStream(content: Uint8Array | Source): ReadableStream<Uint8Array> {
  let whole = content instanceof Uint8Array ? content : undefined
  const source = content instanceof Uint8Array ? undefined : content
  return new (loadStreams().ReadableStream)({
    type: 'bytes',
    async pull(controller) {
      let chunk = whole ?? (await source?.read())
      whole = undefined
      while (chunk?.length === 0) chunk = await source?.read()
      // A byte stream takes over the memory of its chunks.
      if (chunk) return controller.enqueue(new Uint8Array(chunk))
      controller.close()
      controller.byobRequest?.respond(0)
    },
    cancel: async (reason) => void (await source?.cancel(reason)),
  })
}

export class Body {
  #content: Uint8Array | Source | undefined
  #stream: ReadableStream<Uint8Array> | undefined
  #wasRead = false

  constructor(content: Uint8Array | Source | ReadableStream<Uint8Array>) {
    if (tagOf(content) === 'ReadableStream') this.#stream = content as ReadableStream<Uint8Array>
    else this.#content = content as Uint8Array | Source
  }

  /** Whether it is all here, and so can be sent again after a redirect. */
  get isWhole(): boolean {
    return this.#content instanceof Uint8Array
  }

  get isUsed(): boolean {
    return this.#wasRead || Object(this.#stream)[Symbol.for('nodejs.stream.disturbed')] === true
  }

  get isUsable(): boolean {
    return !this.isUsed && !this.#stream?.locked
  }

  get stream(): ReadableStream<Uint8Array> {
    if (this.#stream) return this.#stream
    this.#stream = toStream(this.#wasRead ? new Uint8Array(0) : (this.#content as Uint8Array | Source))
    if (this.#wasRead) this.#stream.getReader()
    return this.#stream
  }

  clone(): Body {
    if (this.#content instanceof Uint8Array) return new Body(this.#content)
    const [kept, given] = this.stream.tee()
    this.#stream = kept
    return new Body(given)
  }

  /** Moves the content to a new body. */
  take(): Body {
    const taken = new Body(this.isWhole ? (this.#content as Uint8Array) : this.#source())
    this.#wasRead = true
    return taken
  }

  #source(): Source {
    if (!this.#stream) return this.#content as Source
    const reader = this.#stream.getReader()
    const iterator = { next: () => reader.read(), return: (reason: unknown) => reader.cancel(reason) }
    return fromIterator(iterator, requireBytes)
  }

  /** The result may share memory with a clone. */
  async readAll(): Promise<Buffer> {
    if (!this.isUsable) throw new TypeError('Body is unusable: Body has already been read')
    this.#wasRead = true
    if (this.#content instanceof Uint8Array && !this.#stream) return viewBytes(this.#content)
    const source = this.#source()
    const chunks = []
    for (let chunk = await source.read(); chunk; chunk = await source.read()) chunks.push(chunk)
    return Buffer.concat(chunks)
  }
}

function extract(init: unknown): [content: ConstructorParameters<typeof Body>[0], type?: string] {
  if (ArrayBuffer.isView(init)) return [new Uint8Array(viewBytes(init))]
  if (isAnyArrayBuffer(init)) return [new Uint8Array(init).slice()]
  const tag = tagOf(init)
  if (tag === 'URLSearchParams')
    return [fromText(`${init}`), 'application/x-www-form-urlencoded;charset=UTF-8']
  if (tag === 'FormData') return loadMultipart().encodeForm(init as FormData)
  if (tag === 'Blob' || tag === 'File') {
    const blob = init as Blob
    return [blob instanceof loadBlob().Blob ? blob[bytesMethod]() : (init as Blob).stream(), blob.type]
  }
  if (tag === 'ReadableStream') return [init as ReadableStream<Uint8Array>]
  const iterate = Object(init)[Symbol.asyncIterator]
  if (typeof iterate === 'function')
    return [fromIterator(iterate.call(init), (chunk) => Buffer.from(chunk as string))]
  return [fromText(`${init}`), 'text/plain;charset=UTF-8']
}

/** Also sets the content type that `init` implies, unless there is one. */
export function toBody(init: unknown, headers: Headers): Body {
  const [content, type] = extract(init)
  const body = new Body(content)
  if (!body.isUsable) throw new TypeError('Response body object should not be disturbed or locked')
  if (type && !headers.has('content-type')) headers.append('content-type', type)
  return body
}

export const contentOf = Symbol('body')

async function readAll(message: Message): Promise<Buffer> {
  return message[contentOf]?.readAll() ?? Buffer.alloc(0)
}

async function readText(message: Message): Promise<string> {
  const text = decode(await readAll(message), 'utf8')
  return text[0] === '\ufeff' ? text.slice(1) : text
}

/** What requests and responses share. */
export abstract class Message {
  [contentOf]: Body | null = null
  abstract get headers(): Headers

  get body() {
    return this[contentOf]?.stream ?? null
  }

  get bodyUsed(): boolean {
    return this[contentOf]?.isUsed ?? false
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return new Uint8Array(await readAll(this)).buffer
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(await readAll(this))
  }

  async blob(): Promise<Blob> {
    const type = this.headers.get('content-type')?.replace(/\s*;\s*/g, ';')
    return new (loadBlob().Blob)([await readAll(this)], { type })
  }

  async formData(): Promise<FormData> {
    return loadMultipart().decodeForm(await readAll(this), this.headers.get('content-type') ?? '')
  }

  async json(): Promise<unknown> {
    return JSON.parse(await readText(this))
  }

  text(): Promise<string> {
    return readText(this)
  }
}
