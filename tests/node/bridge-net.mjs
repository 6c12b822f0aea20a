import { once } from 'node:events'
import net from 'node:net'
import { createInterface } from 'node:readline'
import tls from 'node:tls'

const host = '127.0.0.1'

const echo = net.createServer((socket) => socket.pipe(socket))
await once(echo.listen(0, host), 'listening')
const client = net.connect(echo.address().port, host)
// However long this turn takes, no event comes before it ends.
for (const start = Date.now(); Date.now() - start < 30; );
console.log(client.connecting)
await once(client, 'connect')
client.end('one\ntwo\n')
for await (const line of createInterface({ input: client })) console.log(line)

const [clash] = await once(net.createServer().listen(echo.address().port, host), 'error')
console.log(clash instanceof Error, clash.code, clash.syscall, clash.address)
echo.close()

const blocked = new net.BlockList()
blocked.addSubnet('10.0.0.0', 8)
console.log(blocked.check('10.1.2.3'), blocked.rules, net.isIP('::1'))

// A shared key needs no certificate.
const psk = Buffer.alloc(32, 7)
const suite = { ciphers: 'PSK+HIGH', maxVersion: 'TLSv1.2' }
const secure = tls.createServer(
  { ...suite, pskCallback: (_, name) => (name === 'cell' ? psk : null) },
  (socket) => socket.once('data', (data) => socket.end(`got ${data}`)),
)
await once(secure.listen(0, host), 'listening')
const socket = tls.connect({
  ...suite,
  host,
  port: secure.address().port,
  pskCallback: () => ({ psk, identity: 'cell' }),
  checkServerIdentity: () => undefined,
})
await once(socket, 'secureConnect')
console.log(socket.encrypted, socket.getProtocol())
socket.setEncoding('utf8').write('this')

// The script's end is not the run's: open sockets hold it, and a server that is unreferenced does not.
net.createServer().listen(0, host).unref()
void socket.on('data', console.log).on('close', () => secure.close(() => console.log('closed')))
