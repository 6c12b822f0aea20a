// Starts the bridge's Node process.

import { findNode, type Handle, type OsError, platform, spawn } from 'cellar:native'
import { plainError } from '../errors'
import { inheritance } from '../process/env'
import { PROGRAM_NAME, PROGRAM_VARIABLE } from './protocol'

/** Frames move to descriptors 3 and 4, out of the way of addons and children that use 0 and 1. */
const MOVE_PIPES = 'exec "$0" "$@" 3<&0 4>&1 1>&2 </dev/null'

/** `purpose` is what needs it, for the error if it cannot start. */
export function startNode(purpose: string): Handle {
  const unavailable = (reason: string) =>
    plainError('ERR_CELLAR_NEEDS_NODE', `${purpose} needs a real Node process, and ${reason}`)
  const node = findNode()
  if (node === undefined) {
    throw unavailable(
      'none was found. Install Node and put it on the PATH, or name it in CELLAR_NODE. ' +
        "The access mode 'isolated' allows none.",
    )
  }
  const command = [node, '-e', `eval(process.env.${PROGRAM_VARIABLE})`]
  if (platform().os !== 'win32') command.unshift('/bin/sh', '-c', MOVE_PIPES)
  const program: [string, string] = [
    PROGRAM_VARIABLE,
    `${require('internal/bridge/program')}\n//# sourceURL=${PROGRAM_NAME}`,
  ]
  const { pairs, inheritedExcept } = inheritance()
  const [file, ...args] = command
  try {
    return spawn(
      file,
      args,
      [...pairs, program],
      ['pipe', 'pipe', 'pipe'],
      undefined,
      undefined,
      inheritedExcept,
      true,
    )[0]
  } catch (error) {
    throw unavailable(`${node} could not be started: ${(error as OsError).description}`)
  }
}
