// A session has no terminal.

import { plainError } from './internal/errors'

function refuse(): never {
  throw plainError('ERR_TTY_INIT_FAILED', 'TTY initialization failed: a session has no terminal')
}

class ReadStream {
  constructor() {
    refuse()
  }
}

// Colour packages call these methods on the prototype.
class WriteStream {
  constructor() {
    refuse()
  }

  getColorDepth(): number {
    return 1
  }

  hasColors(count?: unknown): boolean {
    return typeof count === 'number' && count <= 2
  }
}

export = { isatty: (_fd: unknown) => false, ReadStream, WriteStream }
