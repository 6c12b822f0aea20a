// The text in the file editor, and the file that it came from.
import type { FileRead } from '../route.ts'
import { Store } from '../store.ts'

export interface Buffer {
  path: string
  text: string
  /** Counts the times that the text was replaced from disk. */
  loads: number
  /** The text has line feeds in their place. */
  usesCrlf: boolean
  onDisk?: { file: string; version: string; text: string }
}

export const buffer = new Store<Buffer>({ path: '', text: '', loads: 0, usesCrlf: false })

export function hasUnsavedFile(): boolean {
  const { text, onDisk } = buffer.get()
  return text !== (onDisk?.text ?? '')
}

export function load({ file, version, content }: FileRead): void {
  const usesCrlf = content.includes('\r\n') && !/(?<!\r)\n|\r(?!\n)/.test(content)
  const text = usesCrlf ? content.replaceAll('\r\n', '\n') : content
  buffer.set({ path: file, text, loads: buffer.get().loads + 1, usesCrlf, onDisk: { file, version, text } })
}

/** The text as it would be saved. */
export function contentOf({ text, usesCrlf }: Buffer): string {
  return usesCrlf ? text.replaceAll('\n', '\r\n') : text
}
