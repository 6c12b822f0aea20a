import { closeSync, constants, openSync, writeFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { Writable } from 'node:stream'
import { getCallSites, parseEnv } from 'node:util'

const settings = [
  'PLAIN=a b # note',
  '# SKIPPED=1',
  'export QUOTED="x\\ny # kept"',
  "RAW='x\\ny'",
  'LINES="one',
  'two"',
  'no equals sign',
  'EMPTY=',
  '  SPACED =  c  ',
  'EQUALS=a=b',
  'OPEN="never closed',
  'PRESENT=new',
].join('\r\n')
console.log(parseEnv(settings))
writeFileSync('.env', settings)
process.env.PRESENT = 'old'
process.loadEnvFile()
console.log(process.env.PLAIN, process.env.PRESENT)

for (const code of ['2', 'x', 1.5, {}, undefined]) {
  try {
    process.exitCode = code
    console.log(process.exitCode)
  } catch (error) {
    console.log(error.code)
  }
}

const timers = () => process.getActiveResourcesInfo().filter((kind) => /Timeout|Immediate/.test(kind))
const [slow, soon] = [setTimeout(() => {}, 1e6), setImmediate(() => {})]
console.log(timers())
slow.unref()
clearImmediate(soon)
console.log(timers())

console.log(process.stdout instanceof Writable, typeof process.getBuiltinModule('http').get, isBuiltin('net'))
for (const path of ['.', '.env']) {
  try {
    closeSync(openSync(path, constants.O_DIRECTORY))
    console.log('a folder')
  } catch (error) {
    console.log(error.message)
  }
}

function outer() {
  return getCallSites(1)[0].functionName
}
console.log(outer(), process.stdout.writableLength, process.stdout.destroyed, navigator.userAgent)

for (const zone of ['Asia/Tokyo', 'Europe/Paris']) {
  process.env.TZ = zone
  console.log(new Date(0).getHours(), new Intl.DateTimeFormat().resolvedOptions().timeZone)
}
