import { stderr, stdout } from './internal/process/stdio'

import Console = require('./internal/console/console')

/** These speak to a debugger, and do nothing in Node when none is attached. */
const debuggerMethods = { profile() {}, profileEnd() {}, timeStamp() {} }

const console = Object.assign(new Console(stdout, stderr), debuggerMethods, { Console })
Object.defineProperty(console, Symbol.toStringTag, { value: 'console', configurable: true })

export = console
