import { closeInput, type Handle, kill, receive, release, send, uptime } from 'cellar:native'
import { Buffer } from '../buffer/buffer'
import { FastBuffer, fromText } from '../buffer/bytes'
import { invalidType, unsupported } from '../errors'
import { errno } from '../os/constants'
import { stderr } from '../process/stdio'
import { type Command, maxBufferOf, signalName, signalNumber, spawnError, start } from './command'
import { type Plumbing, toStdio } from './stdio'

type Output = string | Buffer | null

interface Ending {
  status: number | null
  signal: string | null
  /** Why the child was stopped. */
  failure?: 'ETIMEDOUT' | 'ENOBUFS'
  chunks: Uint8Array[][]
}

function wait(child: Handle, stdio: Plumbing[], { options }: Command, maxBuffer: number): Ending {
  const ending: Ending = { status: null, signal: null, chunks: [[], [], []] }
  let deadline = options.timeout ? uptime() + options.timeout : undefined
  let room = maxBuffer
  let openPipes = Number(stdio[1].host === 'pipe') + Number(stdio[2].host === 'pipe')
  let hasExited = false
  const stop = (failure: Ending['failure']) => {
    ending.failure = failure
    deadline = undefined
    kill(child, signalNumber(options.killSignal ?? 'SIGTERM'))
  }
  while (!hasExited || (openPipes > 0 && !ending.failure)) {
    const left = deadline === undefined ? undefined : Math.min(Math.ceil(deadline - uptime()), 2 ** 31)
    const message = left !== undefined && left <= 0 ? undefined : receive(child, left)
    if (message === undefined) {
      if (deadline === undefined) break
      stop('ETIMEDOUT')
    } else if (message.type === 'end') {
      openPipes--
    } else if (message.type === 'exit') {
      hasExited = true
      ending.status = message.code
      ending.signal = signalName(message.signal)
    } else if (message.type === 'data' && !ending.failure) {
      const bytes = new FastBuffer(message.bytes)
      const { echo } = stdio[message.stream]
      if (echo) {
        echo.write(bytes)
        continue
      }
      ending.chunks[message.stream].push(bytes)
      room -= bytes.length
      if (room < 0) stop('ENOBUFS')
    }
  }
  return ending
}

export function runSync(command: Command) {
  const { input, encoding } = command.options
  const textEncoding = (encoding !== 'buffer' && encoding) || undefined
  const maxBuffer = maxBufferOf(command.options)
  const stdio = toStdio(command.options.stdio)
  if (stdio.some(({ stream }) => stream)) throw unsupported('A stream without a descriptor in a Sync call')
  const bytes = typeof input === 'string' ? fromText(input, textEncoding) : input
  if (bytes && !ArrayBuffer.isView(bytes)) {
    throw invalidType(
      'options.stdio[0]',
      'of type string or an instance of Buffer, TypedArray, or DataView',
      input,
    )
  }
  const hosts = stdio.map(({ host }) => host)
  if (bytes) hosts[0] = 'pipe'
  const started = start(command, hosts, 'spawnSync')
  if (started instanceof Error) {
    return {
      error: started,
      status: null,
      signal: null,
      output: null,
      pid: 0,
      stdout: undefined,
      stderr: undefined,
    }
  }
  const [child, pid] = started
  try {
    if (bytes) send(child, bytes as ArrayBufferView)
    closeInput(child)
    const { status, signal, failure, chunks } = wait(child, stdio, command, maxBuffer)
    const output = stdio.map(({ host, echo }, index): Output => {
      if (index === 0 || host !== 'pipe' || echo) return null
      const all = Buffer.concat(chunks[index])
      return textEncoding ? all.toString(textEncoding as BufferEncoding) : all
    })
    const error = failure && {
      error: spawnError({ code: failure, errno: -errno[failure] }, command, 'spawnSync'),
    }
    return { ...error, status, signal, output, pid, stdout: output[1], stderr: output[2] }
  } finally {
    release(child)
  }
}

/** Gives the output of a command that succeeds. `line` is how an error names the command. */
export function outputOf(command: Command, line: string): Output | undefined {
  const result = runSync(command)
  if (!command.options.stdio && result.stderr?.length) stderr.write(result.stderr)
  if (!result.error && result.status === 0) return result.stdout
  const detail = result.stderr?.length ? `\n${result.stderr}` : ''
  throw Object.assign(result.error ?? new Error(`Command failed: ${line}${detail}`), result)
}
