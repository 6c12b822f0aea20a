import { platform } from 'cellar:native'
import { posix as posixFunctions } from './posix'
import { win32 as win32Functions } from './win32'

const both = { win32: win32Functions, posix: posixFunctions }

export const posix = Object.assign(both.posix, both)
export const win32 = Object.assign(both.win32, both)

/** The paths of the system that the session is on now. */
export const hostPath = () => (platform().os === 'win32' ? win32 : posix)
