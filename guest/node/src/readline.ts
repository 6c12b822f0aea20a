import { callable, defineHidden, promisifyCustom } from './internal/define'
import { clearLine, clearScreenDown, cursorTo, moveCursor } from './internal/readline/cursor'
import { type Arguments, ask, LineReader } from './internal/readline/interface'

import promises = require('./readline/promises')

type Answer = (line: string) => void

class Interface extends LineReader {
  question(text: string, options: { signal?: AbortSignal } | Answer, answer?: Answer): void {
    if (typeof options === 'function') this[ask](text, undefined, options)
    else if (typeof answer === 'function') this[ask](text, options?.signal, answer)
  }
}
defineHidden(Interface.prototype.question, promisifyCustom, promises.Interface.prototype.question)

export = {
  Interface: callable(Interface),
  clearLine,
  clearScreenDown,
  createInterface: (...args: Arguments) => new Interface(...args),
  cursorTo,
  moveCursor,
  promises,
}
