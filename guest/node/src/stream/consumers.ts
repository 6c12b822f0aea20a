import { FastBuffer } from '../internal/buffer/bytes'
import { Blob } from '../internal/web/blob'
import { TextDecoder } from '../internal/web/encoding'

type Source = AsyncIterable<unknown>

async function blob(source: Source): Promise<Blob> {
  const chunks = []
  for await (const chunk of source) chunks.push(chunk)
  return new Blob(chunks)
}

async function text(source: Source): Promise<string> {
  const decoder = new TextDecoder()
  const parts = []
  for await (const chunk of source)
    parts.push(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }))
  return parts.join('') + decoder.decode()
}

const arrayBuffer = async (source: Source) => (await blob(source)).arrayBuffer()
const buffer = async (source: Source) => new FastBuffer(await arrayBuffer(source))
const bytes = async (source: Source) => new Uint8Array(await arrayBuffer(source))
const json = async (source: Source) => JSON.parse(await text(source))

export = { arrayBuffer, blob, buffer, bytes, text, json }
