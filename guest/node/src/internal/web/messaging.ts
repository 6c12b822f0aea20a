// These live in Node. Packages such as undici name them while loading, which does not start it.

import { forward } from '../forward'

export = forward('worker_threads', 'BroadcastChannel MessageChannel MessagePort')
