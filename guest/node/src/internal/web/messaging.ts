// These live in Node. Packages such as undici name them while loading, which does not start it.

import { table } from '../define'
import { forward } from '../forward'

const sockets = forward('http', 'WebSocket')
Object.assign(sockets.WebSocket, table('CONNECTING=0 OPEN=1 CLOSING=2 CLOSED=3'))

export = { ...forward('worker_threads', 'BroadcastChannel MessageChannel MessagePort'), ...sockets }
