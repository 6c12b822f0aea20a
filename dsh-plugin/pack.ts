// Builds the tarball that `dsh plugin add` installs, for the platform that this runs on.
import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, mkdtempDisposableSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { buildSync } from 'esbuild'
import { buildPanel } from '../ui-panel/build.ts'
import manifest from './package.json' with { type: 'json' }
import { binaryPath } from './src/binary.ts'

const { npm_execpath: npm, INIT_CWD: callerFolder = '.' } = process.env
const [binary, tarball] = process.argv.slice(2).map((path) => resolve(callerFolder, path))
if (!npm || !binary || !tarball) {
  console.error('usage: npm run pack -- <cellar binary> <out.tgz>')
  process.exit(2)
}

using stage = mkdtempDisposableSync(join(tmpdir(), 'dsh-cellar-'))
buildSync({
  absWorkingDir: import.meta.dirname,
  entryPoints: ['src/index.ts'],
  outdir: join(stage.path, 'lib'),
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node22',
  packages: 'external',
  // Its `paths` are for type checking: they would bundle the tests' copy of DSH.
  tsconfigRaw: {},
})
buildPanel(manifest.name, join(stage.path, 'lib'))
for (const file of ['package.json', 'cordis.patch.yml', '../LICENSE']) {
  cpSync(join(import.meta.dirname, file), join(stage.path, basename(file)))
}
cpSync(binary, binaryPath(stage.path), { dereference: true })
chmodSync(binaryPath(stage.path), 0o755)

const packed = execFileSync(process.execPath, [npm, 'pack', '--loglevel=error'], { cwd: stage.path })
cpSync(join(stage.path, packed.toString().trim()), tarball)
