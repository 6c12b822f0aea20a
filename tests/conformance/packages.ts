// Uses popular npm packages in Node and in Cellar, and compares what they print.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { printTable, type Row } from '../../bench/support/table.ts'
import { USES, type Use } from './packages-uses.ts'

const TIMEOUT_MS = 60_000
const INSTALLERS = {
  npm: ['npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund'],
  pnpm: ['npx', '--yes', 'pnpm@10.34.11', 'install', '--ignore-scripts', '--no-frozen-lockfile'],
}
const LOADERS = {
  import: (id: string) => `import * as all from '${id}'`,
  require: (id: string) => `const all = createRequire(import.meta.url)('${id}')`,
}

function install(layout: string, [program = '', ...args]: string[]): string {
  const folder = resolve(import.meta.dirname, '../../target/packages', layout)
  const dependencies = Object.fromEntries(USES.map(({ name, version }) => [name, version]))
  const manifest = JSON.stringify({ private: true, dependencies })
  const stamp = join(folder, 'installed.json')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === manifest) return folder
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'package.json'), manifest)
  execFileSync(program, args, { cwd: folder, stdio: ['ignore', 2, 2], shell: process.platform === 'win32' })
  writeFileSync(stamp, manifest)
  return folder
}

function script({ code }: Use, load: string): string {
  return `import { once } from 'node:events'
import fs from 'node:fs'
import { createRequire } from 'node:module'
${load}
async function use(m) {${code}
}
console.dir(await use(all.default ?? all), { depth: null })
`
}

/** Runs in an empty folder. */
function run(program: string, args: string[]): { output: string; failure?: string; seconds: number } {
  const folder = mkdtempSync(join(tmpdir(), 'cellar-packages-'))
  const env = { ...process.env, CELLAR_HOME: join(folder, '.home'), TZ: 'America/New_York' }
  const start = performance.now()
  const result = spawnSync(program, args, { cwd: folder, env, encoding: 'utf8', timeout: TIMEOUT_MS })
  const seconds = (performance.now() - start) / 1000
  rmSync(folder, { recursive: true, force: true })
  const failure = result.status === 0 ? undefined : (result.error?.message ?? result.stderr)
  return { output: result.stdout, failure, seconds }
}

function firstDifference(expected: string, actual: string): string | undefined {
  if (expected === actual) return undefined
  const [node, cellar] = [expected.split('\n'), actual.split('\n')]
  const line = node.findIndex((text, index) => text !== cellar[index])
  return `Node:   ${node.at(line)}\nCellar: ${cellar.at(line)}`
}

function compare(binary: string, file: string): { passed: boolean; cell: string } {
  const node = run(process.execPath, [file])
  if (node.failure !== undefined) throw new Error(`${file} fails in Node:\n${node.failure}`)
  const cellar = run(binary, ['run', file])
  const problem = cellar.failure ?? firstDifference(node.output, cellar.output)
  if (problem === undefined) return { passed: true, cell: `${cellar.seconds.toFixed(2)} s` }
  console.error(`${file}\n${problem.split('\n').slice(0, 12).join('\n').slice(0, 1500)}\n`)
  return { passed: false, cell: 'FAILS' }
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } })
const [binary, ...names] = positionals
const uses = USES.filter(({ name }) => names.length === 0 || names.includes(name))
const ways = Object.entries(INSTALLERS)
  .flatMap(([layout, installer]) =>
    Object.entries(LOADERS).map(([loader, load]) => ({ layout, installer, loader, load })),
  )
  .filter(({ layout, loader }) => values.only === undefined || values.only === `${layout}-${loader}`)
if (binary === undefined || !existsSync(binary) || uses.length === 0 || ways.length === 0) {
  console.error('usage: node tests/conformance/packages.ts <cellar binary> [--only npm-import] [package]...')
  process.exit(2)
}

const failed = new Set<Use>()
const rows = uses.map((use) => {
  const row: Row = { Kind: use.kind, Package: `${use.name} ${use.version}` }
  for (const { layout, installer, loader, load } of ways) {
    const file = join(install(layout, installer), `${use.name.replace(/\W/g, '_')}.${loader}.mjs`)
    writeFileSync(file, script(use, load(use.name)))
    const { passed, cell } = compare(resolve(binary), file)
    if (!passed) failed.add(use)
    row[`${layout}, ${loader}`] = cell
  }
  return row
})
printTable(rows)
console.log(
  `\n${uses.length - failed.size} of ${uses.length} packages print what Node ${process.version} prints.`,
)
process.exitCode = failed.size === 0 ? 0 : 1
