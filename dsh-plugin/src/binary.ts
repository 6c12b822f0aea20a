// Where the `cellar` binary is. Each platform's has a package of its own.
import { accessSync, constants, existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

export const PLATFORM = `${process.platform}-${process.arch}`
/** Those that a release has. .github/workflows/release.yml builds them. */
export const RELEASED_PLATFORMS = ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64', 'win32-x64']

export function packageFor(platform: string): string {
  return `dsh-cellar-${platform}`
}

export function binaryName(platform: string): string {
  return platform.startsWith('win32-') ? 'cellar.exe' : 'cellar'
}

/** The binary for the plugin that is installed at `pluginRoot`, or where it would be. */
export function binaryPath(pluginRoot: string): string {
  const name = packageFor(PLATFORM)
  let folder = join(pluginRoot, 'node_modules', name)
  try {
    folder = dirname(createRequire(join(pluginRoot, 'package.json')).resolve(`${name}/package.json`))
  } catch {
    // `binaryProblem` words this.
  }
  return join(folder, binaryName(PLATFORM))
}

/** Says why the binary cannot be run, or gives `undefined` if nothing is visibly wrong. */
export function binaryProblem(binary: string, platform = PLATFORM): string | undefined {
  if (!existsSync(binary)) {
    const cause = RELEASED_PLATFORMS.includes(platform)
      ? `${packageFor(platform)} is not installed: add dsh-cellar again with its optional dependencies` +
        (platform.startsWith('linux-') ? ' (they need glibc)' : '')
      : `There are binaries for ${RELEASED_PLATFORMS.join(', ')}: use one of those platforms`
    return (
      `this dsh-cellar package has no binary for ${platform}. ${cause}, ` +
      'or build a package here with `cargo xtask dist` and add that one'
    )
  }
  try {
    accessSync(binary, constants.X_OK)
    return undefined
  } catch {
    return `${binary} is not executable`
  }
}
