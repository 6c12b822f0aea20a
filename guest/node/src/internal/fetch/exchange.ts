// One request to the host, and its response as it arrives.

import {
  type Handle,
  keepAlive,
  type Message,
  type OsError,
  pause,
  release,
  startRequest,
  watch,
} from 'cellar:native'
import type { AbortSignal } from '../web/abort'
import { DOMException } from '../web/dom-exception'
import type { Source } from './body'

type Head = Extract<Message, { type: 'response' }>

/** A body that nobody reads is fetched this far, and then waits. */
const readAhead = 1 << 20

/** A network failure, as Node reports it. */
export const failure = (cause: unknown, message = 'fetch failed') => new TypeError(message, { cause })

/** Node's codes for what the host says of a certificate. */
const certificateFaults = Object.entries({
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: /UnknownIssuer/,
  DEPTH_ZERO_SELF_SIGNED_CERT: /CaUsedAsEndEntity/,
  ERR_TLS_CERT_ALTNAME_INVALID: /not ?valid ?for ?name/i,
  CERT_HAS_EXPIRED: /certificate:? expired/i,
})

function causeOf({ code: given, errno, description }: OsError): Error {
  const code = certificateFaults.find(([, words]) => words.test(description))?.[0] ?? given
  return Object.assign(new Error(`${code}: ${description}`), { errno, code })
}

/** The exchanges whose bodies are on their way, each with what a program would read it through. */
const readers = new Map<Exchange, WeakRef<Source>>()

/** A body that nobody can read any more would hold its connection for good. A session has no finalizers. */
function cancelAbandoned(): void {
  for (const [exchange, reader] of readers) if (reader.deref() === undefined) exchange.cancel()
}

export class Exchange {
  readonly head: Promise<Head>
  /** What the program holds, for the notice if the request is lost. */
  owner: WeakRef<object> | undefined
  #handle: Handle | undefined
  #answer = Promise.withResolvers<Head>()
  #hasHead = false
  #chunks: Uint8Array[] = []
  #queuedBytes = 0
  #error: { reason: unknown } | undefined
  #wake: (() => void) | undefined
  readonly #signal: AbortSignal | undefined
  readonly #abort = () => this.#fail(this.#signal?.reason)

  constructor(signal: AbortSignal | undefined, ...request: Parameters<typeof startRequest>) {
    cancelAbandoned()
    this.head = this.#answer.promise
    this.#signal = signal
    try {
      this.#handle = startRequest(...request)
    } catch (error) {
      throw failure(causeOf(error as OsError))
    }
    const owner = () => this.owner?.deref()
    watch(this.#handle, {
      kind: 'request',
      get owners() {
        return [owner()].filter(Boolean)
      },
      event: (message) => this.#receive(message as Message),
      lost: (error) => this.#fail(error),
    })
    signal?.addEventListener('abort', this.#abort)
  }

  #receive(message: Message): void {
    const handle = this.#handle as Handle
    if (message.type === 'response') {
      this.#hasHead = true
      keepAlive(handle, false)
      this.#answer.resolve(message)
    } else if (message.type === 'data') {
      this.#chunks.push(new Uint8Array(message.bytes))
      this.#queuedBytes += message.bytes.byteLength
      if (this.#queuedBytes > readAhead) pause(handle, 1, true)
      if (this.#wake) keepAlive(handle, false)
      this.#wake?.()
    } else if (message.type === 'failure') {
      this.#fail(failure(causeOf(message.error), this.#hasHead ? 'terminated' : undefined))
    } else {
      this.#close()
    }
  }

  #close(): void {
    if (this.#handle !== undefined) release(this.#handle)
    this.#handle = undefined
    readers.delete(this)
    this.#signal?.removeEventListener('abort', this.#abort)
    this.#wake?.()
  }

  #fail(reason: unknown): void {
    this.#error ??= { reason }
    this.#chunks = []
    this.#answer.reject(reason)
    this.#close()
  }

  openBody(): Source {
    const source: Source = { read: () => this.#read(), cancel: (reason) => this.cancel(reason) }
    if (this.#handle !== undefined) readers.set(this, new WeakRef(source))
    return source
  }

  async #read(): Promise<Uint8Array | undefined> {
    if (this.#chunks.length === 0 && this.#handle !== undefined) {
      keepAlive(this.#handle, true)
      pause(this.#handle, 1, false)
      await new Promise<void>((resolve) => {
        this.#wake = resolve
      })
      this.#wake = undefined
    }
    this.#signal?.throwIfAborted()
    if (this.#error) throw this.#error.reason
    const chunk = this.#chunks.shift()
    this.#queuedBytes -= chunk?.length ?? 0
    return chunk
  }

  cancel(reason?: unknown): void {
    this.#fail(reason ?? new DOMException('The operation was aborted.', 'AbortError'))
  }
}
