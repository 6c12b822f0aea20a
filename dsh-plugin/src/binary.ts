// Where the `cellar` binary sits in the package.
import { accessSync, constants, existsSync } from 'node:fs'
import { join } from 'node:path'

const PLATFORM = `${process.platform}-${process.arch}`

export function binaryPath(packageRoot: string): string {
  return join(packageRoot, 'bin', PLATFORM, process.platform === 'win32' ? 'cellar.exe' : 'cellar')
}

/** Says why the binary cannot be run, or gives `undefined` if nothing is visibly wrong. */
export function binaryProblem(binary: string): string | undefined {
  if (!existsSync(binary)) {
    return (
      `this dsh-cellar package has no binary for ${PLATFORM}. ` +
      'Build a package on this platform with `cargo xtask dist`, and add that one'
    )
  }
  try {
    accessSync(binary, constants.X_OK)
    return undefined
  } catch {
    return `${binary} is not executable`
  }
}
