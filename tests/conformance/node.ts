// Runs Node's own tests of the guest's modules, and prints a pass rate for each module. A test counts
// only if the Node that runs this script passes it with the same stand-ins.
import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { printTable, type Row } from '../../bench/support/table.ts'
import { EXCLUSIONS, MODULES } from './node-selection.ts'

const TIMEOUT_MS = 20_000
const STAND_INS = join(import.meta.dirname, 'node-common')

const [binaryPath, suitePath, ...filters] = process.argv.slice(2)
const [binary, suite] = [binaryPath, suitePath].map(
  (path) => path && resolve(process.env.INIT_CWD ?? '.', path),
)
if (!binary || !suite || !fs.existsSync(binary) || !fs.existsSync(join(suite, 'parallel'))) {
  console.error(
    "usage: node tests/conformance/node.ts <cellar binary> <Node's test folder> [module | test file]...",
  )
  process.exit(2)
}

/** A folder like Node's `test`, with the stand-ins as its `common`. */
function makeStage(root: string, fixtures: string): string {
  const stage = join(root, 'test')
  for (const folder of ['parallel', 'common']) fs.mkdirSync(join(stage, folder), { recursive: true })
  fs.cpSync(fixtures, join(stage, 'fixtures'), { recursive: true, verbatimSymlinks: true })
  fs.writeFileSync(join(root, 'package.json'), '{ "type": "commonjs" }')
  const names = fs.readdirSync(STAND_INS).map((file) => basename(file, '.cjs'))
  for (const name of names)
    fs.copyFileSync(join(STAND_INS, `${name}.cjs`), join(stage, 'common', `${name}.js`))
  for (const name of names) {
    const keys = Object.keys(createRequire(join(stage, 'common/'))(`./${name}.js`))
    const wrapper = `import all from './${name}.js'\nexport default all\nexport const { ${keys} } = all\n`
    fs.writeFileSync(join(stage, 'common', `${name}.mjs`), wrapper)
  }
  return stage
}

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'cellar-node-tests-')))
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }))
const stage = makeStage(root, join(suite, 'fixtures'))
const home = join(root, 'home')

/** What went wrong, or `undefined`. */
function failureOf(program: string, args: string[]): string | undefined {
  const env = { ...process.env, CELLAR_HOME: home, CELLAR_NODE: process.execPath }
  const limits = { timeout: TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 64 << 20 } as const
  const ran = spawnSync(program, args, { cwd: root, env, encoding: 'utf8', ...limits })
  if (ran.error || ran.status !== 0) return ran.error?.message ?? (ran.stderr || `status ${ran.status}`)
  // Where Node would exit, Cellar warns and goes on.
  return /^warning: (uncaught exception|unhandled rejection)[\s\S]*/m.exec(ran.stderr)?.[0]
}

/** A cell loads the test, so that it runs as a module of its own. */
function failureInCellar(cellar: string, file: string): string | undefined {
  fs.rmSync(join(stage, '.tmp'), { recursive: true, force: true })
  const load = file.endsWith('.mjs') ? 'await import' : 'require'
  const cell = `process.argv = ${JSON.stringify([process.execPath, file])}; void ${load}(process.argv[1])`
  return failureOf(cellar, ['run', '-e', cell])
}

const tallies = new Map(Object.keys(MODULES).map((module) => [module, { passed: 0, counted: 0 }]))
const leftOut: Record<string, number> = {}

for (const name of fs.readdirSync(join(suite, 'parallel')).sort()) {
  const module = Object.keys(MODULES).find((key) => MODULES[key]?.test(name.slice('test-'.length)))
  const tally = module && tallies.get(module)
  if (!module || !tally || !/^test-.*\.m?js$/.test(name)) continue
  if (filters.length > 0 && !filters.includes(module) && !filters.includes(name)) continue
  const source = fs.readFileSync(join(suite, 'parallel', name), 'utf8')
  const file = join(stage, 'parallel', name)
  const runner = `'../common/runner.${name.endsWith('.mjs') ? 'mjs' : 'js'}'`
  fs.writeFileSync(file, source.replaceAll("'node:test'", runner))
  const reason =
    Object.keys(EXCLUSIONS).find((key) => EXCLUSIONS[key]?.(source, module)) ??
    (failureOf(process.execPath, [file]) && 'fails or skips itself in Node, with the stand-ins')
  if (reason) {
    leftOut[reason] = (leftOut[reason] ?? 0) + 1
    continue
  }
  const failure = failureInCellar(binary, file)
  tally.counted++
  if (failure === undefined) tally.passed++
  else
    console.error(
      `FAILED ${name}\n${failure.replaceAll(root, '').slice(-2000).trim().replace(/^/gm, '    ')}`,
    )
}

const toRow = (Module: string, passed: number, counted: number): Row => ({
  Module,
  Passed: `${passed}`,
  Tests: `${counted}`,
  Rate: `${Math.floor((100 * passed) / counted)}%`,
})
const results = [...tallies].filter(([, { counted }]) => counted > 0)
if (results.length === 0) {
  console.error(`No test was run. The modules are: ${Object.keys(MODULES).join(', ')}`)
  process.exit(2)
}
const total = (key: 'passed' | 'counted') => results.reduce((sum, [, tally]) => sum + tally[key], 0)
printTable([
  ...results.map(([module, { passed, counted }]) => toRow(module, passed, counted)),
  toRow('All', total('passed'), total('counted')),
])
for (const [reason, count] of Object.entries(leftOut)) console.log(`Left out, ${reason}: ${count}`)
