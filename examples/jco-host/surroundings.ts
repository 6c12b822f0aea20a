// The imports that are the same for every session.
import { randomBytes } from 'node:crypto'
import type { Imports } from './component.ts'

/** For a function whose error is a string. */
function unsupported(): never {
  throw 'this host does not support that'
}

export const SURROUNDINGS: Imports = {
  'wasi:clocks/monotonic-clock': { now: () => process.hrtime.bigint() },
  'wasi:clocks/wall-clock': {
    now() {
      const now = Date.now()
      return { seconds: BigInt(Math.floor(now / 1000)), nanoseconds: (now % 1000) * 1e6 }
    },
  },
  'wasi:random/random': { getRandomBytes: (length) => randomBytes(Number(length)) },
  'cellar:repl/system': {
    describe: () => ({ os: process.platform, arch: process.arch, pid: process.pid }),
    describeMachine: () => undefined,
    workingDirectory: () => process.cwd(),
    environment: () => [],
    variable: () => undefined,
    commandLine: () => undefined,
    mayExit: () => false,
    timeZone: () => Intl.DateTimeFormat().resolvedOptions().timeZone,
  },
  'cellar:repl/processes': { findNode: () => undefined },
  'cellar:repl/checkpoints': {
    names: () => [],
    delete: () => false,
    save: unsupported,
    restore: unsupported,
  },
  'cellar:repl/hashing': { update: unsupported, pbkdf2: unsupported, scrypt: unsupported },
}
