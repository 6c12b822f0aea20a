import { defineHidden, promisifyCustom } from './internal/define'
import { forward } from './internal/forward'
import { clearLine, clearScreenDown, cursorTo, moveCursor } from './internal/readline/cursor'
import { ask, LineReader, makersOf } from './internal/readline/interface'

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
  ...makersOf(Interface, 'readline'),
  ...forward('readline', 'emitKeypressEvents'),
  clearLine,
  clearScreenDown,
  cursorTo,
  moveCursor,
  promises,
}
