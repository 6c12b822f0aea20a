// The plugin as a user first meets it: added to a headless DSH, one task at a time.
import assert from 'node:assert/strict'
import { copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, type TestContext, test } from 'node:test'
import { Home } from './rig/home.ts'
import { type ModelRequest, promptOf } from './rig/model.ts'

const home = await Home.create('headless')
let stockRequest: ModelRequest

before(async () => {
  stockRequest = firstOf((await home.runHeadless([])).script.requests)
  await home.addPlugin()
})
after(() => home.remove())

function firstOf<T>([first]: T[]): T {
  assert.ok(first)
  return first
}

function hideBinary(t: TestContext): void {
  const hidden = join(home.root, 'hidden-binary')
  renameSync(home.binary, hidden)
  t.after(() => {
    rmSync(home.binary, { force: true })
    renameSync(hidden, home.binary)
  })
}

test('a later cell uses what an earlier one read, and a third calls a tool', async () => {
  const manifest = join(import.meta.dirname, 'node_modules/@deepseek-ai/dsh-tools/package.json')
  copyFileSync(manifest, join(home.project, 'package.json'))
  const dependencies = Object.entries(JSON.parse(readFileSync(manifest, 'utf8')).dependencies)
  assert.notEqual(dependencies.length, 0)

  const { script, stderr } = await home.runHeadless([
    `import { readFile } from 'node:fs/promises'
     const pkg = JSON.parse(await readFile('package.json', 'utf8'))
     const names = Object.keys(pkg.dependencies ?? {})
     return names.length`,
    `return names.map(name => \`\${name}@\${pkg.dependencies[name]}\`)`,
    `const { stdout } = await tools.bash({ command: 'echo ' + pkg.name, description: 'Echo the name' })
     stdout.text.trim()`,
  ])

  const versions = dependencies.map(([name, version]) => `${name}@${version}`)
  assert.deepEqual(script.results, [
    String(dependencies.length),
    JSON.stringify(versions, null, 2),
    '@deepseek-ai/dsh-tools',
  ])
  assert.doesNotMatch(stderr, /dsh-cellar/)
})

test('the prompt is true, small and the same in every request', async (t) => {
  const { requests } = (await home.runHeadless(['const a = 1', 'a'])).script
  const prompt = promptOf(firstOf(requests))

  assert.match(prompt, /persistent TypeScript REPL/)
  assert.match(prompt, /reuse them by name/)
  assert.match(prompt, /A FAILED tool call rejects with `ToolCallError`/)
  for (const falsehood of [/body of an async/i, /erasable syntax/, /no `enum`/, /is the only tool/]) {
    assert.match(promptOf(stockRequest), falsehood)
    assert.doesNotMatch(prompt, falsehood)
  }

  const size = (request: ModelRequest) => Buffer.byteLength(JSON.stringify(request))
  const added = size(firstOf(requests)) - size(stockRequest)
  t.diagnostic(`the plugin adds ${added} bytes`)
  assert.ok(added <= 1500, `the plugin adds ${added} bytes`)
  assert.deepEqual(requests.map(promptOf), [prompt, prompt, prompt])
})

test('native mode hears nothing of the REPL', async () => {
  const glob = { name: 'glob', arguments: { pattern: '*.none' } }
  const { script } = await home.runHeadless([glob], 'native')
  assert.doesNotMatch(promptOf(firstOf(script.requests)), /\bREPL\b|run_code/)
  assert.equal(firstOf(script.calls).name, 'glob')
})

test('when both modes are on, a top-level call stays one', async () => {
  const glob = { name: 'glob', arguments: { pattern: '*.none' } }
  const edit = { name: 'edit_run_code', arguments: { edits: [{ old_string: '7', new_string: '8' }] } }
  const { script } = await home.runHeadless(['const a = 6', glob, 'a * 7', edit], 'both')
  assert.deepEqual(
    script.calls.map(({ name }) => name),
    ['run_code', 'glob', 'run_code', 'edit_run_code'],
  )
  assert.deepEqual(script.results.slice(2), ['42', '{"edited":true}\n48'])
})

test('the editor takes another name if a plugin that loads later has `toolbox`, and says so', async (t) => {
  const [plugin, patch] = ['other-toolbox.mjs', 'cordis.patch.yml'].map((name) =>
    join(home.path, 'profiles/headless', name),
  ) as [string, string]
  writeFileSync(
    plugin,
    `export const inject = ['tools']
     export const apply = (ctx) => void ctx.tools.register({
       name: 'toolbox', description: 'Another', parameters: { type: 'object' }, execute: async () => 'theirs',
       output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
     })`,
  )
  const original = readFileSync(patch)
  t.after(() => writeFileSync(patch, original))
  writeFileSync(patch, JSON.stringify([{ insert: [{ id: 'other', name: plugin }] }]))

  const { script, stderr } = await home.runHeadless([
    `const call = { action: 'code', step: 'validate', path: 'a.json', content: '{' }
     return [await tools.toolbox(call), (await tools.cellar_toolbox(call)).ok]`,
  ])
  assert.deepEqual(JSON.parse(firstOf(script.results)), ['theirs', false])
  assert.match(stderr, /another plugin has the tool toolbox, so the editor is cellar_toolbox/)
})

test('a bad setting at start-up is named and the others apply; Cordis tools need the web profile', async (t) => {
  home.writeSettings('cellar: { computeMs: -1, maxValueArrayLength: 1, cordisToolsEnabled: true }\n')
  t.after(() => home.writeSettings(''))
  const { script, stderr } = await home.runHeadless(['[1, 2]', 'typeof tools.cordis_define'])
  assert.match(stderr, /cellar\.computeMs must be an integer from 1 to \d+, not -1/)
  assert.match(firstOf(script.results), /PTC-O001/)
  assert.match(stderr, /cordisToolsEnabled is on, but .* no Cordis runner/)
  assert.equal(script.results[1], 'undefined')
})

test('the settings of PTC Plus apply to the very first cell', async (t) => {
  home.writeSettings('ptc-plus: { bindingUpdates: protected }\n')
  t.after(() => home.writeSettings(''))
  const { script } = await home.runHeadless(['const a = 1', 'const a = 2'])
  assert.match(promptOf(firstOf(script.requests)), /A name cannot be declared again/)
  assert.match(script.results[1] ?? '', /PTC-N001/)
})

test('without a binary DSH starts, says why, and keeps its own runtime and prompt', async (t) => {
  hideBinary(t)
  const { script, stderr } = await home.runHeadless(['return 1', 'return 2'])

  const reason = `Cellar cannot start: this dsh-cellar package has no binary for ${process.platform}-`
  assert.ok(stderr.includes(reason), stderr)
  assert.match(firstOf(script.results), new RegExp(`^note: ${reason}.*\n1$`))
  assert.equal(script.results[1], '2')
  assert.equal(promptOf(firstOf(script.requests)), promptOf(stockRequest))
})

test('a binary that fails at once fails the cell with its own words', async (t) => {
  hideBinary(t)
  writeFileSync(home.binary, '#!/bin/sh\necho "a library is missing" >&2\nexit 127\n', { mode: 0o755 })
  const { script } = await home.runHeadless(['1'])
  assert.match(firstOf(script.results), /cellar serve exited with status 127:\na library is missing\n/)
})
