import { platform } from 'cellar:native'
import type { Minimatch } from 'minimatch'

import minimatch = require('../vendor/minimatch')

/** Node's dialect: no negation, no comments, and a backslash is always a separator. */
export function compileGlob(pattern: string, syntax: string): Minimatch {
  const { os } = platform()
  return new minimatch.Minimatch(pattern, {
    platform: syntax as 'linux' | 'win32',
    nocase: os === 'win32' || os === 'darwin',
    nocaseMagicOnly: true,
    nocomment: true,
    nonegate: true,
    optimizationLevel: 2,
    windowsPathsNoEscape: true,
  })
}
