import { performance as imported } from 'node:perf_hooks'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

await show('encode', () => [new TextEncoder().encode('é\ud800'), new TextEncoder()])
for (const size of [0, 3, 5, 9])
  await show('encodeInto', () => new TextEncoder().encodeInto('a😀é', new Uint8Array(size)))
const decoder = new TextDecoder()
await show('stream', () => [
  decoder.decode(Uint8Array.of(0xef, 0xbb, 0xbf, 0xe4), { stream: true }),
  decoder.decode(Uint8Array.of(0xb8, 0xad).buffer),
  decoder,
])
await show('gbk', () => new TextDecoder('GB2312').decode(Uint8Array.of(0xd6, 0xd0)))
await show('fatal', () => new TextDecoder('utf8', { fatal: true }).decode(Uint8Array.of(0xff)))
await show('label', () => new TextDecoder('nonsense'))
await show('input', () => decoder.decode('text'))
for (const text of ['aGk=', ' a Gk ', '6Q', 'a', '*', 'a=Gk']) await show('atob', () => atob(text))
for (const text of ['é', '中']) await show('btoa', () => btoa(text))

const exception = new DOMException('gone', 'NotFoundError')
console.log(
  `${exception}`,
  exception.code,
  exception instanceof Error,
  Object.keys(exception),
  DOMException.ABORT_ERR,
)
console.log(exception.stack.split('\n')[0], new DOMException('a', { name: 'Mine', cause: 1 }).cause)

const target = new EventTarget()
const listener = (event) => console.log(event.type, event.detail, event.target === target, event.eventPhase)
target.addEventListener('a', listener)
target.addEventListener('a', listener)
target.addEventListener('a', { handleEvent: (event) => event.preventDefault() }, { once: true })
for (const detail of [1, 2])
  await show('dispatch', () => target.dispatchEvent(new CustomEvent('a', { detail, cancelable: true })))
target.addEventListener('b', (event) => event.stopImmediatePropagation())
target.addEventListener('b', listener)
await show('stopped', () => target.dispatchEvent(new Event('b')))
await show('not an event', () => target.dispatchEvent({ type: 'a' }))

const controller = new AbortController()
const follower = AbortSignal.any([controller.signal])
controller.signal.onabort = (event) => console.log('aborted', event.isTrusted, follower.aborted)
target.addEventListener('c', listener, { signal: controller.signal })
console.log(controller)
controller.abort()
controller.abort('again')
target.dispatchEvent(new Event('c'))
await show('reason', () => follower.throwIfAborted())
await show('constructor', () => new AbortSignal())

const blob = new Blob(['é', Uint8Array.of(33), new Blob([1])], { type: 'Text/Plain' })
await show('blob', async () => [
  blob,
  await blob.text(),
  await blob.slice(-2).bytes(),
  await blob.arrayBuffer(),
])
await show('file', () => new File([blob], 'a.txt', { lastModified: 5 }))
for await (const chunk of blob.slice(0, 2).stream()) console.log(chunk)

await show('uuid', () =>
  /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()),
)
await show('random', () => crypto.getRandomValues(new Uint32Array(8)).some(Boolean))
await show('floats', () => crypto.getRandomValues(new Float32Array(1)))
await show('quota', () => crypto.getRandomValues(new Uint8Array(65537)))

performance.mark('start', { startTime: 5, detail: { a: 1 } })
performance.mark('end', { startTime: 12 })
await show('measure', () => performance.measure('span', 'start', 'end').duration)
await show('entries', () => performance.getEntriesByType('mark'))
performance.clearMarks('end')
await show('cleared', () => performance.measure('span', 'start', 'end'))
await show('clock', () => [
  imported === performance,
  Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 1000,
])

globalThis.WritableStream = 'replaced'
console.log(Object.getOwnPropertyDescriptor(globalThis, 'WritableStream').value)
