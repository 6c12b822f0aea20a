/** One frame of a stack trace, as `Error.prepareStackTrace` is given it. */
class CallSite {
  readonly #function: string
  readonly #file: string | null
  readonly #line: number | null
  readonly #column: number | null

  constructor(name: string, file: string | null, line: number | null, column: number | null) {
    this.#function = name
    this.#file = file
    this.#line = line
    this.#column = column
  }

  getFunctionName(): string | null {
    return this.#function || null
  }

  getFileName(): string | null {
    return this.#file
  }

  getScriptNameOrSourceURL(): string | null {
    return this.#file
  }

  getLineNumber(): number | null {
    return this.#line
  }

  getColumnNumber(): number | null {
    return this.#column
  }

  // A trace records no receivers, so every frame reads as a plain call in strict code.

  getThis(): undefined {}

  getFunction(): undefined {}

  getEvalOrigin(): undefined {}

  getTypeName(): null {
    return null
  }

  getMethodName(): null {
    return null
  }

  isToplevel(): boolean {
    return true
  }

  isNative(): boolean {
    return false
  }

  isEval(): boolean {
    return this.#file === '<anonymous>'
  }

  isConstructor(): boolean {
    return false
  }

  isAsync(): boolean {
    return false
  }

  toString(): string {
    const place = [this.#file ?? '<anonymous>', this.#line, this.#column]
      .filter((part) => part !== null)
      .join(':')
    return this.#function ? `${this.#function} (${place})` : place
  }
}

export = CallSite
