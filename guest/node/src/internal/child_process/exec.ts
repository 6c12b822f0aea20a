// Running a child and gathering its output.

import { Buffer } from '../buffer/buffer'
import { findEncoding } from '../buffer/encodings'
import { rangeError } from '../errors'
import { Timeout } from '../timers'
import type { Callback } from '../validate'
import { ChildProcess, launch } from './child'
import { type Command, maxBufferOf } from './command'

/** `line` is how an error names the command. */
export function gather(command: Command, line: string, callback: Callback | undefined): ChildProcess {
  const { options } = command
  const { timeout, killSignal } = options
  const maxBuffer = maxBufferOf(options)
  const encoding = findEncoding('encoding' in options ? options.encoding : 'utf8')
  const child = new ChildProcess()
  const outputs = launch(child, { ...command, options: { ...options, stdio: 'pipe', timeout: 0 } })
  const chunks: Buffer[][] = [[], [], []]
  let failure: Error | undefined
  let wasStopped = false
  let isDone = false

  function stop(): void {
    wasStopped = true
    child.kill(killSignal ?? undefined)
    for (const output of outputs) output?.destroy()
  }

  function text(number: number): string | Buffer {
    const bytes = Buffer.concat(chunks[number])
    const chosen = outputs[number]?.currentEncoding
    const whole = chosen ? bytes.toString(chosen) : bytes
    // As in Node, the limit is reached in bytes and then applied in characters.
    return whole.length > maxBuffer ? whole.slice(0, maxBuffer) : whole
  }

  function finish(code?: number | null, signal?: string | null): void {
    if (isDone) return
    isDone = true
    timer?.close()
    if (!callback) return
    const [stdout, stderr] = [text(1), text(2)]
    if (!failure && code === 0) return void callback(null, stdout, stderr)
    const name = code && code < 0 ? require('../util/system-errors').describe(code)[0] : code
    const details = { code: name, killed: child.killed || wasStopped, signal }
    failure ??= Object.assign(new Error(`Command failed: ${line}\n${stderr}`), details)
    callback(Object.assign(failure, { cmd: line }), stdout, stderr)
  }

  outputs.forEach((output, number) => {
    if (!output) return
    let room = maxBuffer
    output.encoding = encoding
    output.sink = (bytes) => {
      if (room < 0) return
      chunks[number].push(bytes)
      room -= bytes.length
      if (room >= 0) return
      const name = number === 1 ? 'stdout' : 'stderr'
      failure = rangeError('ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`)
      stop()
    }
  })
  const timer = timeout ? new Timeout(stop, timeout, [], false) : undefined
  return child.on('close', finish).on('error', (error) => {
    failure = error
    for (const output of outputs) output?.destroy()
    finish()
  })
}
