import { type Arguments, ask, LineReader } from '../internal/readline/interface'

class Interface extends LineReader {
  question(text: string, options?: { signal?: AbortSignal }): Promise<string> {
    return new Promise((resolve, reject) => this[ask](text, options?.signal, resolve, reject))
  }
}

export = { Interface, createInterface: (...args: Arguments) => new Interface(...args) }
