import { exec, execFile, execFileSync, execSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    const { pid: _pid, error: _self, ...rest } = error
    console.log(label, error.name, error.message, rest)
  }
}

const sync = (...args) => {
  const { pid, error, ...rest } = spawnSync(...args)
  return [pid > 0, error?.message, { ...error }, rest]
}
const run = promisify(exec)

function events(child) {
  const seen = []
  for (const name of ['spawn', 'exit', 'error'])
    child.on(name, (first, second) => seen.push([name, first?.code ?? first, second]))
  return new Promise((resolve) => child.on('close', (...ending) => resolve([...seen, ending, child.killed])))
}

await show('output', () => sync('sh', ['-c', 'echo out; echo err >&2; exit 3'], { encoding: 'utf8' }))
await show('input', () => execFileSync('cat', { input: 'é'.repeat(200_000) }).length)
await show('missing', () => sync('no-such-program', ['a']))
await show('missing folder', () => sync('pwd', { cwd: 'nowhere' }))
await show('timeout', () => sync('sleep', ['30'], { timeout: 20, killSignal: 'SIGKILL' }))
await show('too much', () => spawnSync('yes', { maxBuffer: 10 }).error.code)
await show('failure', () => execSync('echo a; echo b >&2; exit 1', { stdio: 'pipe', encoding: 'utf8' }))
await show('inherit', () => execSync('echo inherited', { stdio: 'inherit' }))
await show('name', () => execFileSync('sh', ['-c', 'echo $0'], { argv0: 'other' }))
process.env.ADDED = 'yes'
await show('environment', () =>
  [execSync('echo $ADDED'), execSync('echo $ADDED$N', { env: { N: 1 } })].map(String),
)
for (const args of [
  [''],
  ['a\0'],
  ['a', 1],
  ['a', [], { timeout: -1 }],
  ['a', { killSignal: 'NO' }],
  ['a', { stdio: 1 }],
]) {
  await show('bad arguments', () => spawn(...args))
}

await show('exec', () => run('printf é; printf b >&2'))
await show('exec bytes', () => run('printf a', { encoding: 'buffer' }))
await show('exec failure', () => run('echo no >&2; exit 2'))
await show('exec timeout', () => run('exec sleep 30', { timeout: 20 }))
await show('exec too much', () => run('printf abcdef; exec sleep 30', { maxBuffer: 4 }))
await show('exec aborted', () => run('exec sleep 30', { signal: AbortSignal.timeout(20) }))
await show('execFile missing', () => promisify(execFile)('no-such-program', ['a']))
await show('exec streams', async () => {
  const running = run('cat')
  const chunks = []
  running.child.stdout.on('data', (chunk) => chunks.push(chunk))
  running.child.stdin.end('both')
  return [await running, chunks]
})

await show('events', () => events(spawn('sh', ['-c', 'echo unread; exit 4'])))
await show('not started', () => events(spawn('no-such-program')))
await show('killed', () => {
  const child = spawn('sleep', ['30'])
  child.kill('SIGINT')
  return events(child)
})
await show('slow reader', async () => {
  const child = spawn('head', ['-c', '20000000', '/dev/zero'])
  await once(child.stdout, 'readable')
  await new Promise((resolve) => setTimeout(resolve, 200))
  const wasHeld = child.exitCode === null && child.stdout.readableLength < 5e6
  let length = 0
  for await (const chunk of child.stdout) length += chunk.length
  return [wasHeld, length]
})
await show('reader leaves', async () => {
  const child = spawn('yes', { stdio: ['ignore', 'pipe', 'ignore'] })
  child.stdout.once('data', () => child.stdout.destroy())
  return (await once(child, 'close'))[0] !== 0
})
await show('joined', () => {
  const first = spawn('echo', ['abc'])
  return text(spawn('tr', ['a-c', 'A-C'], { stdio: [first.stdout, 'pipe', 'ignore'] }).stdout)
})
await show('to a file', async () => {
  const child = spawn('echo', ['kept'], { stdio: ['ignore', fs.openSync('log', 'w'), 'inherit'] })
  await once(child, 'close')
  return [child.stdio, fs.readFileSync('log', 'utf8')]
})

// A child that prints without end starves no timer.
await new Promise((done) => {
  const flood = spawn('yes', { timeout: 50 })
  flood.stdout.on('data', (chunk) => String(chunk).split('\n'))
  flood.on('close', (_, signal) => done(console.log(signal)))
})

await show('read, and then await close', async () => {
  for (let round = 0; round < 20; round++) {
    const child = spawn('seq', ['3'])
    await text(child.stdout)
    await once(child, 'close')
  }
})
await show('paused', async () => {
  const child = spawn('sh', ['-c', 'echo a; read line; echo b'])
  await once(child.stdout, 'data')
  child.stdout.pause()
  child.stdin.end('\n')
  return once(child, 'close')
})
await show('joined, up to exit', async () => {
  const counter = spawn('sh', ['-c', 'sleep 0.2; wc -l'])
  await once(spawn('seq', ['45000'], { stdio: ['ignore', counter.stdin, 'ignore'] }), 'exit')
  counter.stdin.end()
  return Number(await text(counter.stdout))
})
await show('input for no child', () => {
  const { stdin } = spawn('no-such-program').on('error', () => {})
  return new Promise((done) => stdin.on('error', () => {}).write('x', (error) => done(error.code)))
})
