// What `fetch` tells a server besides the headers that it was given.
import { once } from 'node:events'
import { createServer } from 'node:http'

const names = ['authorization', 'cookie', 'referer', 'cache-control', 'pragma', 'sec-fetch-mode']

function answer({ url, headers }, response) {
  if (url.startsWith('/to/')) response.writeHead(307, { location: decodeURIComponent(url.slice(4)) }).end()
  else response.end(JSON.stringify(headers, names))
}

const servers = [createServer(answer), createServer(answer)]
await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')))
const [here, there] = servers.map((server) => `http://127.0.0.1:${server.address().port}`)
const via = (target) => `${here}/to/${encodeURIComponent(target)}`
const sent = async (url, init) =>
  (await (await fetch(url, init)).text()).replace(here, 'here').replace(there, 'there')

const headers = { authorization: 'secret', cookie: 'a=1' }
for (const target of [here, there])
  console.log(await sent(via(target), { headers, referrer: `${here}/page` }))

for (const cache of ['no-store', 'no-cache', 'reload', 'force-cache'])
  console.log(await sent(here, { cache }))
console.log(await sent(here, { headers: { 'if-none-match': '"a"', pragma: 'mine' }, mode: 'no-cors' }))

const policies =
  'no-referrer no-referrer-when-downgrade same-origin origin strict-origin origin-when-cross-origin unsafe-url'
for (const referrerPolicy of ['', ...policies.split(' ')]) {
  for (const origin of [here, there]) {
    console.log(referrerPolicy, await sent(here, { referrer: `${origin}/page?query#part`, referrerPolicy }))
  }
}
for (const server of servers) server.close().closeAllConnections()
