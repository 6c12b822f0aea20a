// Undoes a response's `Content-Encoding`.

import { inNode } from '../forward'
import { Codec } from '../zlib/codec'
import { constants } from '../zlib/constants'
import { Body, type Source } from './body'
import { failure } from './exchange'

const largestPiece = 1 << 20
const mostCodings = 5

async function* inflate(source: Source, isGzip: boolean): AsyncGenerator<Uint8Array, void> {
  let codec: Codec | undefined
  for (let chunk = await source.read(); chunk; chunk = await source.read()) {
    // Servers send `deflate` both with and without zlib's header.
    codec ??= new Codec({ format: isGzip ? 'gzip' : (chunk[0] & 0x0f) === 8 ? 'zlib' : 'raw' })
    try {
      yield* codec.run(chunk, constants.Z_SYNC_FLUSH, largestPiece)
    } catch (error) {
      source.cancel()
      throw failure(error, 'terminated')
    }
  }
}

/** For the codings that Cellar does not ask for, and that a server sent anyway. */
async function* decodeInNode(source: Source, method: string): AsyncGenerator<Uint8Array, void> {
  const bytes = await new Body(source).readAll()
  if (bytes.length > 0) yield inNode('zlib')[method](bytes) as Uint8Array
}

const decoders = new Map<string, (source: Source) => AsyncGenerator<Uint8Array, void>>([
  ['gzip', (source) => inflate(source, true)],
  ['x-gzip', (source) => inflate(source, true)],
  ['deflate', (source) => inflate(source, false)],
  ['br', (source) => decodeInNode(source, 'brotliDecompressSync')],
  ['zstd', (source) => decodeInNode(source, 'zstdDecompressSync')],
])

/** A body with a coding that is not known is left as it came. */
export function decoded(raw: Source, header: string): Source {
  const codings = header.split(',').map((coding) => decoders.get(coding.trim().toLowerCase()))
  if (codings.length > mostCodings) {
    raw.cancel()
    throw failure(new Error(`too many content-encodings in response: ${codings.length}`))
  }
  if (!codings.every((decoder) => decoder !== undefined)) return raw
  return codings.reduceRight((source: Source, decoder) => {
    const pieces = decoder(source)
    return {
      read: async () => (await pieces.next()).value ?? undefined,
      cancel: (reason) => raw.cancel(reason),
    }
  }, raw)
}
