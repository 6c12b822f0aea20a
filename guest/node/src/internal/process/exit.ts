// The end of a program, which only `cellar run` has. The host calls `beforeExit` and `exit`.
import * as native from 'cellar:native'

import { invalidType } from '../errors'
import { validateInteger } from '../validate'

const currentProcess = (): NodeJS.Process => require('../../process')

let code: number | undefined
let hasExited = false

export const isExiting = () => hasExited

/** The accessor of `process.exitCode`. */
export const exitCode = {
  get: () => code,
  set(given: unknown): void {
    const isNumeral = typeof given === 'string' && given !== '' && !Number.isNaN(Number(given))
    const wanted = isNumeral ? Number(given) : (given ?? undefined)
    if (wanted !== undefined) {
      if (typeof wanted !== 'number') throw invalidType('code', 'of type number', given)
      validateInteger(wanted, 'code')
    }
    code = wanted
  },
}

/** Called each time that nothing is left to wait for. A listener may start more work. */
export function beforeExit(): void {
  currentProcess().emit('beforeExit', code ?? 0)
}

/** Gives the exit status. */
export function exit(failed: boolean): number {
  if (failed) code = 1
  if (!hasExited) {
    hasExited = true
    currentProcess().emit('exit', code ?? 0)
  }
  return (code ?? 0) & 0xff
}

/** `process.exit`, where the session is one program. */
export function exitNow(status: unknown): never {
  if (status !== undefined) exitCode.set(status)
  return native.exit(exit(false))
}
