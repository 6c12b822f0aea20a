// Builds the npm tarballs: one that bundles this platform's binary, or the set that a release publishes.
import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, existsSync, mkdtempDisposableSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { buildSync } from 'esbuild'
import { buildPanel } from '../ui-panel/build.ts'
import manifest from './package.json' with { type: 'json' }
import { binaryName, PLATFORM, packageFor, RELEASED_PLATFORMS } from './src/binary.ts'

const USAGE = `usage: npm run pack -- <cellar binary> <out.tgz>
       npm run pack -- --release <folder with PLATFORM/cellar for each platform> <out folder>`

const { npm_execpath: npm, INIT_CWD: callerFolder = '.' } = process.env

function refuse(message: string): never {
  console.error(message)
  process.exit(2)
}

function addManifest(folder: string, fields: object): void {
  cpSync(join(import.meta.dirname, '../LICENSE'), join(folder, 'LICENSE'))
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(fields, null, 2)}\n`)
}

function stageBinary(folder: string, platform: string, binary: string): void {
  const [os, cpu] = platform.split('-')
  addManifest(folder, {
    name: packageFor(platform),
    version: manifest.version,
    description: `The cellar binary for ${platform}, which ${manifest.name} runs.`,
    license: manifest.license,
    os: [os],
    cpu: [cpu],
    libc: os === 'linux' ? ['glibc'] : undefined,
  })
  cpSync(binary, join(folder, binaryName(platform)), { dereference: true })
  chmodSync(join(folder, binaryName(platform)), 0o755)
}

function stagePlugin(folder: string, platforms: string[], fields: object = {}): void {
  buildSync({
    absWorkingDir: import.meta.dirname,
    entryPoints: ['src/index.ts'],
    outdir: join(folder, 'lib'),
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node22',
    packages: 'external',
    // Its `paths` are for type checking: they would bundle the tests' copy of DSH.
    tsconfigRaw: {},
  })
  buildPanel(manifest.name, join(folder, 'lib'))
  cpSync(join(import.meta.dirname, 'cordis.patch.yml'), join(folder, 'cordis.patch.yml'))
  const pinned = platforms.map((platform) => [packageFor(platform), manifest.version])
  addManifest(folder, { ...manifest, optionalDependencies: Object.fromEntries(pinned), ...fields })
}

function pack(tarball: string, stage: (folder: string) => void): void {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'dsh-cellar-'))
  stage(folder.path)
  const packed = execFileSync(process.execPath, [String(npm), 'pack', '--loglevel=error'], {
    cwd: folder.path,
  })
  cpSync(join(folder.path, packed.toString().trim()), tarball)
}

/** It names no other platform's package, so installing it asks no registry for anything. */
function packBundle(binary: string, tarball: string): void {
  if (!existsSync(binary)) refuse(`there is no ${binary}`)
  pack(tarball, (folder) => {
    stagePlugin(folder, [PLATFORM], { bundleDependencies: [packageFor(PLATFORM)] })
    stageBinary(join(folder, 'node_modules', packageFor(PLATFORM)), PLATFORM, binary)
  })
}

function packRelease(binaries: string, out: string): void {
  const binaryOf = (platform: string) => join(binaries, platform, binaryName(platform))
  const tarballOf = (name: string) => join(out, `${name}-${manifest.version}.tgz`)
  const missing = RELEASED_PLATFORMS.map(binaryOf).filter((binary) => !existsSync(binary))
  if (missing.length > 0) refuse(`a release needs ${missing.join(', ')}`)
  for (const platform of RELEASED_PLATFORMS) {
    pack(tarballOf(packageFor(platform)), (folder) => stageBinary(folder, platform, binaryOf(platform)))
  }
  pack(tarballOf(manifest.name), (folder) => stagePlugin(folder, RELEASED_PLATFORMS))
}

const { values, positionals } = parseArgs({
  options: { release: { type: 'boolean' } },
  allowPositionals: true,
})
const [from, to] = positionals.map((path) => resolve(callerFolder, path))
if (!npm || !from || !to) refuse(USAGE)
if (values.release) packRelease(from, to)
else packBundle(from, to)
