// What the library does in a session that is stored or served, where Node has nothing to compare with.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type TestContext, test } from 'node:test'
import { Scratch } from '../common/scratch.ts'

const unixOnly = { skip: process.platform === 'win32' }

function serve(t: TestContext) {
  const scratch = new Scratch(t)
  const client = scratch.serve()
  const run = (code: string, options = {}) =>
    client.run({ session: 'one', cwd: scratch.path, code, ...options })
  return { scratch, run }
}

test("starting a child or the bridge stores none of the host's variables", unixOnly, (t) => {
  const scratch = new Scratch(t)
  const secret = 'a-secret-of-the-host'
  Object.assign(scratch.env, { CELLAR_TEST_SECRET: secret })
  const isStored = () =>
    readdirSync(scratch.home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name)))
      .some((bytes) => bytes.includes(secret) || bytes.includes(secret, 'utf16le'))
  const run = (code: string) => scratch.cellar(['run', '--session', 'one', '-e', code]).stdout.trim()

  scratch.write('length.cjs', 'module.exports = () => process.env.CELLAR_TEST_SECRET.length')
  const lengths = run(`process.env.OTHER = 'one'
    const inNode = require('bridge:./length.cjs')()
    process.env.OTHER = 'two'
    require('node:net').isIP('')
    inNode + Number(require('node:child_process').execSync('echo $' + '{#CELLAR_TEST_SECRET}'))`)
  assert.equal(lengths, `${secret.length * 2}`)
  assert.equal(isStored(), false)
  run('const copy = process.env.CELLAR_TEST_SECRET')
  assert.equal(isStored(), true)
})

test('random values do not repeat after a fork or an undo', (t) => {
  const scratch = new Scratch(t)
  const draw = (session: string) =>
    scratch.cellar(['run', '--session', session, '-e', '[Math.random(), crypto.randomUUID()]']).stdout
  const drawn = [draw('one')]
  assert.equal(scratch.cellar(['session', 'fork', 'one', 'two']).status, 0)
  drawn.push(draw('one'), draw('two'))
  assert.equal(scratch.cellar(['session', 'undo', 'one']).status, 0)
  drawn.push(draw('one'))
  assert.equal(new Set(drawn.flatMap((text) => JSON.parse(text))).size, 8)
})

test("every name of standard output means the session's", unixOnly, async (t) => {
  const { logs } = await serve(t).run(`const fs = require('node:fs')
    fs.writeFileSync('/dev/fd/1', 'one\\n')
    await (await fs.promises.open('/dev/stdout', 'w')).write('two\\n')
    fs.writeFileSync('file', 'three\\n')
    fs.copyFileSync('file', '/proc/self/fd/1')`)
  assert.deepEqual(logs.join('\n').split('\n'), ['one', 'two', 'three'])
})

test('a file name that is not UTF-8 is refused, and leads to no other file', async (t) => {
  const { scratch, run } = serve(t)
  const { error } = await run(`require('node:fs').writeFileSync(Buffer.of(97, 255), '')`)
  assert.match(error?.message ?? '', /not UTF-8/)
  assert.deepEqual(readdirSync(scratch.path), [])
})

test('code.submitBindingDraft exists, and is listed, only where the host takes drafts', async (t) => {
  const { run } = serve(t)
  const code = '[typeof code.submitBindingDraft, (await capabilities.tree()).at(-1).members]'
  assert.deepEqual((await run(code)).value, ['undefined', ['run']])
  assert.deepEqual((await run(code, { acceptsDrafts: true })).value, [
    'function',
    ['run', 'submitBindingDraft'],
  ])
})

test('capabilities.inspect refuses a symbol that is listed twice', async (t) => {
  const { error } = await serve(t).run(`await capabilities.inspect({ symbols: ['code.run', 'code.run'] })`)
  assert.match(error?.message ?? '', /lists "code.run" twice/)
})
