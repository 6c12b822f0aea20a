// Runs once, when the base image is built. Nothing here may touch the host.

import { format, write } from 'cellar:native'

const printTo = (channel: 'stdout' | 'stderr') => (...args: unknown[]) => write(channel, `${format(undefined, args)}\n`)

Object.assign(globalThis, { global: globalThis, console: { log: printTo('stdout'), error: printTo('stderr') } })
