import { forward } from '../internal/forward'
import { ask, LineReader, makersOf } from '../internal/readline/interface'

class Interface extends LineReader {
  question(text: string, options?: { signal?: AbortSignal }): Promise<string> {
    return new Promise((resolve, reject) => this[ask](text, options?.signal, resolve, reject))
  }
}

export = { ...makersOf(Interface, 'readline/promises'), ...forward('readline/promises', 'Readline') }
