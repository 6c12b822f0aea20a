// What a script gets from `cellar run` that a differential script cannot show: arguments, input and a status.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { test } from 'node:test'
import { built, PATIENCE_MS, Scratch } from '../common/scratch.ts'

const SCRIPTS = {
  'arguments.cjs': `console.log(require.main === module, process.argv.slice(2), require('util').parseArgs({ strict: false }))`,
  'whole-input.cjs': `console.log(require('fs').readFileSync(0, 'utf8'))`,
  'lines.mjs': `import { createInterface } from 'node:readline'
    for await (const line of createInterface({ input: process.stdin })) console.log([line])`,
  'inherited-input.cjs': `void require('child_process').execSync('cat', { stdio: 'inherit' })`,
  'bytes.cjs': `process.stdout.write(Buffer.of(255, 0, 128))
    require('fs').writeSync(1, Buffer.of(254))
    void require('child_process').execFileSync('printf', ['\\\\375'], { stdio: 'inherit' })`,
  'exit.mjs': `process.on('exit', (code) => { console.log(code); process.exit(code + 1) })
    setInterval(() => {}, 1000)
    try { process.exit(3) } finally { console.log('went on') }`,
  'status.mjs': 'void (process.exitCode = 7)',
  'late-failure.mjs': `process.on('exit', (code) => console.log(code)); void setTimeout(() => { throw new Error() })`,
}

for (const [name, source] of Object.entries(SCRIPTS)) {
  test(`${name} prints and ends as in Node`, { skip: process.platform === 'win32' }, (t) => {
    const scratch = new Scratch(t)
    const file = scratch.write(name, source)
    const [node, cellar] = [[process.execPath], [built('CELLAR_BINARY'), 'run']].map((program) => {
      const shell = ['-c', 'printf "one\\ntwo" | "$@"', 'sh', ...program, '--', file, 'first', '--flag']
      const { stdout, status } = spawnSync('sh', shell, {
        env: scratch.env,
        encoding: 'latin1',
        timeout: PATIENCE_MS,
      })
      return { stdout, status }
    })
    assert.deepEqual(cellar, node)
  })
}

test('code given with -e reads the input too', { skip: process.platform === 'win32' }, (t) => {
  const code = `require('fs').readFileSync(0, 'utf8').length`
  const shell = ['-c', 'printf abc | "$@"', 'sh', built('CELLAR_BINARY'), 'run', '-e', code]
  const { stdout } = spawnSync('sh', shell, {
    env: new Scratch(t).env,
    encoding: 'utf8',
    timeout: PATIENCE_MS,
  })
  assert.equal(stdout, '3\n')
})

test('a script that uses node:test sums up, and fails if a test did', (t) => {
  const scratch = new Scratch(t)
  // With it, Node would report to this test's own runner.
  Reflect.deleteProperty(scratch.env, 'NODE_TEST_CONTEXT')
  for (const [body, failures] of [
    ['', 0],
    ['throw new Error()', 1],
  ] as const) {
    const file = scratch.write(
      'checks.mjs',
      `import test from 'node:test'; void test('one', () => { ${body} })`,
    )
    const { stdout, status } = scratch.cellar(['run', file])
    assert.match(stdout, new RegExp(`tests 1\\n[^]* fail ${failures}\\n`))
    assert.equal(status, failures)
  }
})
