// What the `stdio` option asks for each of a child's three streams.

import type { Handle } from 'cellar:native'
import type { Duplex } from 'node:stream'
import { invalidValue, typeError, unsupported } from '../errors'
import { inheritedInput, withFile } from '../fs/descriptors'
import { stderr, stdout } from '../process/stdio'

export interface Plumbing {
  /** What the host is asked for. */
  host: 'pipe' | 'ignore' | Handle
  /** The session's output, to which the pipe is forwarded. */
  echo?: { write(bytes: Uint8Array): unknown }
  /** A stream with no descriptor, to which the pipe is joined. */
  stream?: Duplex
}

function fromDescriptor(fd: number, index: number): Plumbing {
  if (fd > 2) return { host: withFile(fd, 'spawn', (handle) => handle) }
  const input = fd === 0 && index === 0 ? inheritedInput() : undefined
  if (input !== undefined) return fromDescriptor(input, index)
  return fd === 0 || index === 0 ? { host: 'ignore' } : { host: 'pipe', echo: fd === 1 ? stdout : stderr }
}

function toPlumbing(given: unknown, index: number): Plumbing {
  if (given === undefined || given === null || given === 'pipe' || given === 'overlapped')
    return { host: 'pipe' }
  if (given === 'ignore') return { host: 'ignore' }
  if (given === 'inherit') return fromDescriptor(index, index)
  const fd = typeof given === 'object' ? (given as { fd?: unknown }).fd : given
  if (typeof fd === 'number') return fromDescriptor(fd, index)
  if (typeof (given as Duplex).pipe === 'function') return { host: 'pipe', stream: given as Duplex }
  if (typeof given !== 'string') throw invalidValue('stdio', given)
  throw typeError('ERR_INVALID_SYNC_FORK_INPUT', `Asynchronous forks do not support string input: '${given}'`)
}

/** Whether it asks for an IPC channel or a fourth stream, which only Node can give. */
export const needsNode = (stdio: unknown) =>
  Array.isArray(stdio) &&
  stdio.some((entry, index) => entry === 'ipc' || (index > 2 && (entry ?? 'ignore') !== 'ignore'))

export function toStdio(given: unknown = 'pipe'): Plumbing[] {
  const isName = ['pipe', 'overlapped', 'ignore', 'inherit'].includes(given as string)
  const entries = isName ? [given, given, given] : (given ?? [])
  if (!Array.isArray(entries)) throw invalidValue('stdio', given)
  if (needsNode(entries)) throw unsupported('In a Sync call, an IPC channel or a fourth stream')
  return [0, 1, 2].map((index) => toPlumbing(entries[index], index))
}
