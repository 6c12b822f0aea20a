import { execFileSync, execSync, fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { text } from 'node:stream/consumers'

const line = 'echo "[$KEPT] [$ADDED] [$TZ]"'
fs.writeFileSync(
  'child.cjs',
  'process.send([process.env.KEPT, process.env.ADDED, process.env.TZ], () => process.disconnect())',
)

async function report(options) {
  console.log(execSync(line, { encoding: 'utf8', ...options }).trim())
  const stdio = ['ignore', 'pipe', 'ignore', 'pipe']
  console.log((await text(spawn('sh', ['-c', line], { stdio, ...options }).stdout)).trim())
  console.log((await once(fork('child.cjs', options), 'message'))[0])
}

process.env.KEPT = 'up to\0a null'
console.log(structuredClone(process.env).KEPT)
await report()
await report({ env: process.env })

const original = process.env
process.env = { PATH: original.PATH, ADDED: 'only' }
await report()
await report({ env: { PATH: original.PATH, ADDED: 'given' } })
process.env = original

delete process.env.TZ
await report()

fs.writeFileSync('no-first-line', 'echo "$# $1"', { mode: 0o755 })
console.log(execFileSync('./no-first-line', ['a b'], { encoding: 'utf8' }))
