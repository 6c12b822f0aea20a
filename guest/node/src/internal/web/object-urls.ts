// The `blob:` URLs of this session.

import { parseUrl } from 'cellar:native'
import { randomUUID } from '../crypto/random'
import { invalidType } from '../errors'
import { Blob } from './blob'

const blobs = new Map<string, Blob>()

function keyOf(url: unknown): string {
  const parts = parseUrl(`${url}`)
  return parts ? parts.protocol + parts.pathname : ''
}

export function createObjectURL(blob: unknown): string {
  if (!(blob instanceof Blob)) throw invalidType('obj', 'an instance of Blob', blob)
  const url = `blob:nodedata:${randomUUID()}`
  blobs.set(url, blob)
  return url
}

export function revokeObjectURL(url: unknown): void {
  blobs.delete(keyOf(url))
}

export function resolveObjectURL(url: unknown): Blob | undefined {
  const blob = blobs.get(keyOf(url))
  return blob?.slice(0, blob.size, blob.type)
}
