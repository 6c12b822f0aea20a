// The npm packages, installed into the real DSH: the local bundle, and a release from a registry.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type TestContext, test } from 'node:test'
import { promisify } from 'node:util'
import manifest from '../../dsh-plugin/package.json' with { type: 'json' }
import {
  binaryName,
  binaryProblem,
  PLATFORM,
  packageFor,
  RELEASED_PLATFORMS,
} from '../../dsh-plugin/src/binary.ts'
import { built, PATIENCE_MS, ROOT, Scratch } from '../common/scratch.ts'
import { DSH, Home, pluginTarball } from '../dsh/rig/home.ts'
import { startRegistry } from './registry.ts'

const run = promisify(execFile)

async function homeWith(t: TestContext, registry: string, ...plugins: string[]): Promise<Home> {
  const home = await Home.create('headless')
  t.after(() => home.remove())
  const env = {
    ...home.env,
    npm_config_offline: 'false',
    npm_config_registry: registry,
    npm_config_cache_dir: join(home.root, 'pnpm-cache'),
  }
  for (const plugin of plugins) {
    const add = [DSH, 'plugin', '--profile', 'headless', 'add', plugin]
    await run(process.execPath, add, { env, timeout: PATIENCE_MS })
  }
  return home
}

test('the bundle asks no registry, and keeps its binary when another package is added', async (t) => {
  const scratch = new Scratch(t)
  await using registry = await startRegistry(scratch.path)
  scratch.write('package.json', JSON.stringify({ name: 'another', version: '1.0.0' }))
  const home = await homeWith(t, registry.url, pluginTarball(), `file:${scratch.path}`)
  assert.deepEqual(registry.requested, [])
  assert.match((await run(home.binary, ['--version'])).stdout, /^cellar /)
})

test('a release', { skip: !RELEASED_PLATFORMS.includes(PLATFORM) }, async (t) => {
  const { path } = new Scratch(t)
  const pack = () => run('npm', ['run', 'pack', '--', '--release', path, join(path, 'out')], { cwd: ROOT })
  for (const platform of RELEASED_PLATFORMS) {
    mkdirSync(join(path, platform))
    if (platform !== PLATFORM) writeFileSync(join(path, platform, binaryName(platform)), platform)
  }
  await assert.rejects(pack(), { code: 2, stderr: RegExp(`a release needs .*${PLATFORM}`) })
  cpSync(built('CELLAR_BINARY'), join(path, PLATFORM, binaryName(PLATFORM)))
  await pack()
  await using registry = await startRegistry(join(path, 'out'))

  await t.test("fetches only this platform's binary, and runs cells on it", async (t) => {
    const home = await homeWith(t, registry.url, manifest.name)
    assert.deepEqual(
      registry.requested.filter((url) => url.endsWith('.tgz')).sort(),
      [manifest.name, packageFor(PLATFORM)].map((name) => `/${name}-${manifest.version}.tgz`),
    )
    const { script } = await home.runHeadless(['const kept = 6', 'kept * 7'])
    assert.equal(script.results[1], '42')
  })

  await t.test("names the missing package, and leaves DSH's runtime in place", async (t) => {
    registry.withdraw(packageFor(PLATFORM))
    const { script } = await (await homeWith(t, registry.url, manifest.name)).runHeadless(['return 6 * 7'])
    assert.match(script.results[0] ?? '', RegExp(`${packageFor(PLATFORM)} is not installed.*\n42$`))
  })
})

test('a platform that has no binary is told which have one, and how to build its own', () => {
  assert.match(
    binaryProblem('absent', 'freebsd-x64') ?? '',
    /for freebsd-x64\..*darwin-arm64.*cargo xtask dist/,
  )
})

test('the workflow builds the platforms that a release has, at the version of the binary', (t) => {
  const workflow = readFileSync(join(ROOT, '.github/workflows/release.yml'), 'utf8')
  const platforms = [...workflow.matchAll(/\{ platform: ([\w-]+)/g)].map(([, platform]) => platform)
  assert.deepEqual(platforms.sort(), RELEASED_PLATFORMS)
  assert.equal(new Scratch(t).cellar(['--version']).stdout, `cellar ${manifest.version}\n`)
})
