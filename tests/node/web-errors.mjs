// What programs match on when they misuse a web stream, and the globals around streams and blobs.
import { resolveObjectURL } from 'node:buffer'
import { Duplex } from 'node:stream'

async function show(action) {
  try {
    console.log(await action())
  } catch (error) {
    console.log(error.name, error.code, error.message)
  }
}

let controller
const readable = new ReadableStream({
  start: (given) => {
    controller = given
  },
})
const writable = new WritableStream()
const [reader, writer] = [readable.getReader(), writable.getWriter()]
await show(() => readable.getReader())
await show(() => readable.cancel())
await show(() => readable.pipeTo(new WritableStream()))
await show(() => writable.getWriter())
controller.close()
await show(() => controller.enqueue(1))
await show(() => controller.close())
reader.releaseLock()
await show(() => reader.read())
await writer.close()
await show(() => writer.write(1))

const packed = new Blob(['é'.repeat(500)]).stream().pipeThrough(new CompressionStream('brotli'))
await show(
  async () => (await new Response(packed.pipeThrough(new DecompressionStream('brotli'))).text()).length,
)

const url = URL.createObjectURL(new Blob(['held'], { type: 'text/plain' }))
const response = await fetch(url)
console.log(resolveObjectURL(url), [...response.headers], await response.text())
URL.revokeObjectURL(url)
await show(() => resolveObjectURL(url) ?? fetch(url))

const target = new EventTarget()
target.addEventListener('message', (event) =>
  console.log(event.data, event.origin, event instanceof MessageEvent),
)
target.dispatchEvent(new MessageEvent('message', { data: 0 }))
console.log(new CloseEvent('close', { code: 1000 }).code, WebSocket.OPEN)

const duplex = new Duplex({ read() {}, write() {} })
duplex.cork()
duplex.write('waits', (error) => console.log({ ...error }))
void duplex.destroy()
