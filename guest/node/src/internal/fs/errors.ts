import type { OsError } from 'cellar:native'
import { defineHidden } from '../define'
import { withCode } from '../errors'

export const badDescriptor: OsError = { code: 'EBADF', errno: -9, description: 'bad file descriptor' }
export const notSupported: OsError = { code: 'ENOTSUP', errno: -95, description: 'operation not supported' }

export const codeOf = (error: unknown) => (error as Partial<OsError> | undefined)?.code

/** Turns what a native threw into Node's error. Anything but an `OsError` is returned as it is. */
export function fileError(thrown: unknown, syscall: string, path?: string, dest?: string): unknown {
  const { code, errno, description } = thrown as Partial<OsError>
  if (description === undefined) return thrown
  const where = (path === undefined ? '' : ` '${path}'`) + (dest === undefined ? '' : ` -> '${dest}'`)
  const error = Object.assign(new Error(`${code}: ${description}, ${syscall}${where}`), {
    errno,
    code,
    syscall,
  })
  if (path !== undefined) Object.assign(error, { path })
  if (dest !== undefined) Object.assign(error, { dest })
  return error
}

export function attempt<T>(call: () => T, syscall: string, path?: string, dest?: string): T {
  try {
    return call()
  } catch (error) {
    throw fileError(error, syscall, path, dest)
  }
}

const errorNumbers = { EEXIST: 17, ENOTDIR: 20, EISDIR: 21, EINVAL: 22 }

export interface Refusal {
  code: keyof typeof errorNumbers
  message: string
  path: string
  syscall: string
}

/** A refusal that comes from the library and not from the system. */
export function systemError(code: string, summary: string, refusal: Refusal): Error {
  const { message, path, syscall } = refusal
  const errno = errorNumbers[refusal.code]
  const error = new Error(`${summary}: ${syscall} returned ${refusal.code} (${message}) ${path}`)
  defineHidden(error, 'name', 'SystemError')
  Error.captureStackTrace(error, systemError)
  return Object.assign(withCode(error, code), { info: { ...refusal, errno }, errno, syscall, path })
}
