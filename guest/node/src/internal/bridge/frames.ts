import type { Frame } from './protocol'

/** An attachment's line is this character, its number, a space and its text. */
const ATTACHMENT = '#'

export const attachmentLine = (number: number, text: string) => `${ATTACHMENT}${number} ${text}\n`

/** Cuts the text that arrives into frames. */
export class FrameReader {
  readonly #lines: string[] = []
  readonly #attachments = new Map<number, string>()
  /** The pieces of a line whose end has not come. */
  readonly #pieces: string[] = []

  add(text: string): void {
    let start = 0
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      let line = text.slice(start, end)
      if (this.#pieces.length > 0) line = [...this.#pieces.splice(0), line].join('')
      if (line[0] === ATTACHMENT) {
        const space = line.indexOf(' ')
        this.#attachments.set(Number(line.slice(1, space)), line.slice(space + 1))
      } else this.#lines.push(line)
      start = end + 1
      if (start === text.length) return
    }
    this.#pieces.push(text.slice(start))
  }

  get hasFrame(): boolean {
    return this.#lines.length > 0
  }

  take(): Frame {
    return JSON.parse(this.#lines.shift() as string)
  }

  takeAttachment(number: number): string {
    const text = this.#attachments.get(number) as string
    this.#attachments.delete(number)
    return text
  }
}
