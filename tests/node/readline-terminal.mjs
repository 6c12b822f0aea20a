import { once } from 'node:events'
import { createInterface, emitKeypressEvents } from 'node:readline'
import { PassThrough } from 'node:stream'

process.env.TERM = 'xterm'

const [input, output] = [new PassThrough(), new PassThrough()]
const editor = createInterface({ input, output, terminal: true })
editor.on('line', (line) => console.log(line))
input.end('helo\x1b[Dl\rwrong\x15right\r\x1b[A\x1b[A!\r')
await once(editor, 'close')
console.log(editor.history, JSON.stringify(`${output.read()}`))

const keys = new PassThrough()
emitKeypressEvents(keys)
keys.on('keypress', (text, key) => console.log(text, key))
void keys.write('A\x1b[1;5H')
