import readline from 'node:readline'
import { createInterface } from 'node:readline/promises'
import { PassThrough, Readable } from 'node:stream'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

const chunks = ['one\r', '\ntwo\n\nth', Buffer.from([0xe4, 0xb8]), Buffer.from([0xad]), 'ree\rlast']
for await (const line of readline.createInterface({ input: Readable.from(chunks), crlfDelay: Infinity }))
  console.log([line])

await show('many lines', async () => {
  let count = 0
  for await (const line of readline.createInterface(Readable.from(['a\n'.repeat(3000), 'b\n'])))
    count += line.length
  return count
})

const input = new PassThrough()
const output = new PassThrough({ encoding: 'utf8' })
const reader = createInterface({ input, output })
for (const name of ['line', 'pause', 'close']) reader.on(name, (...args) => console.log(name, ...args))
const answer = reader.question('name? ')
input.write('Ada\nextra\n')
await show('question', async () => [await answer, output.read()])
await show('aborted', () => reader.question('never? ', { signal: AbortSignal.abort() }))
reader.close()
await show('closed', () => reader.question('again? '))

await show('failure', async () => {
  const broken = new Readable({
    read() {
      this.destroy(new Error('unreadable'))
    },
  })
  for await (const line of readline.createInterface(broken)) console.log(line)
})

readline.cursorTo(output, 1, 2)
readline.moveCursor(output, -1, 3)
readline.clearLine(output, 0)
readline.clearScreenDown(output)
console.log([output.read()])
