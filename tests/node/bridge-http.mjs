import { EventEmitter, once } from 'node:events'
import fs from 'node:fs'
import http, { createServer, STATUS_CODES } from 'node:http'
import { Readable, Stream, Transform } from 'node:stream'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'

const upper = () => new Transform({ transform: (chunk, _, done) => done(null, String(chunk).toUpperCase()) })
const routes = {
  '/hello': (request, response) => {
    response.writeHead(201, { 'x-seen': request.headers['x-sent'] })
    response.end(`${request.method} héllo`)
  },
  '/upper': (request, response) => pipeline(request, upper(), response),
  '/file': (_, response) => fs.createReadStream('large.bin').pipe(response),
  '/never': () => {},
}
const server = createServer((request, response) => routes[request.url](request, response))
server.listen(0, '127.0.0.1')
await once(server, 'listening')
const { port, ...address } = server.address()
const target = (path, options) => ({ host: '127.0.0.1', port, path, ...options })
const get = (...args) => new Promise((resolve, reject) => http.get(...args, resolve).on('error', reject))
console.log(address, STATUS_CODES[404], createServer === http.createServer)
console.log(server instanceof http.Server, server instanceof EventEmitter, server instanceof Stream)

const hello = await get(new URL(`http://127.0.0.1:${port}/hello`), { headers: { 'x-sent': 'one' } })
console.log(hello.statusCode, hello.headers['x-seen'], hello instanceof Readable, await text(hello))

const upload = http.request(target('/upper', { method: 'POST' }))
Readable.from(['ab', 'cd', 'ef']).pipe(upload)
const [shouted] = await once(upload, 'response')
let body = ''
for await (const chunk of shouted) body += chunk
console.log(body)

const large = Buffer.alloc(600_000, 'abcdefg')
fs.writeFileSync('large.bin', large)
await pipeline(await get(target('/file')), fs.createWriteStream('copy.bin'))
console.log(fs.readFileSync('copy.bin').equals(large))

const controller = new AbortController()
server.once('request', () => controller.abort())
await get(target('/never', { signal: controller.signal })).catch(({ name, code }) => console.log(name, code))

try {
  http.validateHeaderName('a b')
} catch (error) {
  console.log(error instanceof TypeError, error.code, String(error))
}

server.closeAllConnections()
await new Promise((resolve) => server.close(resolve))
await get(target('/hello', { agent: false })).catch(({ code, syscall }) => console.log(code, syscall))
