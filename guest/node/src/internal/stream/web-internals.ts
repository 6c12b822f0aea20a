// Everything that depends on the private fields of the web-streams-polyfill package.

import { defineHidden } from '../define'
import { refuseCloning, showFields } from '../web/interface'

import streams = require('../vendor/web-streams')

interface Controller {
  error(reason: unknown): void
}

interface Internals {
  locked: boolean
  readable: unknown
  writable: unknown
  _state: string
  _disturbed: boolean
  _storedError: unknown
  _backpressure: boolean
  _readableStreamController?: Controller
  _writableStreamController?: Controller
}

const endings = new WeakMap<Internals, Promise<void>>()

/** Watches the state, since a stream reports its end only to the one reader or writer that locks it. */
function endingOf(stream: Internals): Promise<void> {
  const known = endings.get(stream)
  if (known) return known
  const ended = new Promise<void>((resolve) => {
    let state: string
    const set = (next: string) => {
      state = next
      if (state === 'closed' || state === 'errored') resolve()
    }
    set(stream._state)
    Object.defineProperty(stream, '_state', { get: () => state, set })
  }).then(() => {
    if (stream._state === 'errored') throw stream._storedError
  })
  endings.set(stream, ended)
  return ended
}

// How `stream.finished` and `stream.addAbortSignal` reach a web stream.
for (const { prototype } of [streams.ReadableStream, streams.WritableStream]) {
  Object.defineProperty(prototype, Symbol.for('nodejs.webstream.isClosedPromise'), {
    get(this: Internals) {
      return { promise: endingOf(this) }
    },
  })
  defineHidden(
    prototype,
    Symbol.for('nodejs.webstream.controllerErrorFunction'),
    function (this: Internals, reason: unknown) {
      const controller = this._readableStreamController ?? this._writableStreamController
      controller?.error(reason)
    },
  )
}

// What `stream.isDisturbed` and its kin ask.
for (const [question, answer] of Object.entries({
  disturbed: (stream: Internals) => stream._disturbed,
  errored: (stream: Internals) => stream._state === 'errored',
  readable: (stream: Internals) => stream._state === 'readable',
})) {
  Object.defineProperty(streams.ReadableStream.prototype, Symbol.for(`nodejs.stream.${question}`), {
    get(this: Internals) {
      return answer(this)
    },
  })
}

for (const type of [streams.ReadableStream, streams.WritableStream, streams.TransformStream]) {
  refuseCloning(type, 'A stream cannot be cloned, and Cellar cannot transfer one.')
}

showFields(streams.ReadableStream.prototype, (stream: Internals) => ({
  locked: stream.locked,
  state: stream._state,
  supportsBYOB: stream._readableStreamController instanceof streams.ReadableByteStreamController,
}))
showFields(streams.WritableStream.prototype, (stream: Internals) => ({
  locked: stream.locked,
  state: stream._state,
}))
showFields(streams.TransformStream.prototype, (stream: Internals) => ({
  readable: stream.readable,
  writable: stream.writable,
  backpressure: stream._backpressure,
}))
