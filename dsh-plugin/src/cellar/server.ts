// One `cellar serve` process, and JSON-RPC over its standard input and output.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { messageOf } from '../errors.ts'
import type { Json, Method, Params, Result, ToolCall } from './protocol.ts'

export interface Launch {
  binary: string
  env: NodeJS.ProcessEnv
}

/** The server answered with a JSON-RPC error, and is still there. */
export class RequestRefused extends Error {
  readonly isBadInput: boolean

  constructor({ code, message }: RpcError) {
    super(message)
    this.isBadInput = code === INVALID_PARAMS
  }
}

/** The server did not start, or ended before it answered. */
export class ServerLost extends Error {}

interface RpcError {
  code: number
  message: string
}

interface Message {
  id: number | string | null
  method?: string
  params: ToolCall
  result?: unknown
  error?: RpcError
}

const INVALID_PARAMS = -32602
const TOOL_FAILED = -32000
const MAX_LINE_MIB = 256
const STDERR_TAIL_CHARS = 2000
const EXIT_GRACE_MS = 3000

const serialisedTools = new WeakMap<object, Buffer>()

/** A tool list is most of a `run` request and seldom changes, so its bytes are kept. */
function requestLine(id: number, method: Method, all: object): string | Buffer {
  const { tools, ...params }: { tools?: object } = all
  const text = JSON.stringify({ jsonrpc: '2.0', id, method, params })
  if (!tools) return `${text}\n`
  let ending = serialisedTools.get(tools)
  if (!ending) {
    ending = Buffer.from(`,"tools":${JSON.stringify(tools)}}}\n`)
    serialisedTools.set(tools, ending)
  }
  return Buffer.concat([Buffer.from(text.slice(0, -'}}'.length)), ending])
}

export class Server {
  readonly #child: ChildProcessWithoutNullStreams
  readonly #callTool: (call: ToolCall) => Promise<Json>
  readonly #pending = new Map<Message['id'], Omit<PromiseWithResolvers<unknown>, 'promise'>>()
  readonly #ended = Promise.withResolvers<void>()
  #nextId = 1
  #partialLine = ''
  #stderrTail = ''
  #lost: ServerLost | undefined

  constructor({ binary, env }: Launch, callTool: (call: ToolCall) => Promise<Json>) {
    this.#callTool = callTool
    this.#child = spawn(binary, ['serve'], { env, windowsHide: true })
    const { stdin, stdout, stderr } = this.#child
    stdout.setEncoding('utf8').on('data', (chunk: string) => this.#read(chunk))
    stderr.setEncoding('utf8').on('data', (chunk: string) => {
      this.#stderrTail = (this.#stderrTail + chunk).slice(-STDERR_TAIL_CHARS)
    })
    // A broken pipe means that the process is ending, and its exit status says more.
    stdin.on('error', () => {})
    this.#child.on('error', (error) => this.abandon(`could not start: ${error.message}`))
    this.#child.on('exit', (status, signal) => {
      const report = () => this.abandon(signal ? `was killed by ${signal}` : `exited with status ${status}`)
      // The last answers may still be in the pipes, but a grandchild could hold them open for ever.
      this.#child.on('close', report)
      setTimeout(report, 200).unref()
    })
  }

  get alive(): boolean {
    return !this.#lost && this.#child.exitCode === null && this.#child.signalCode === null
  }

  get pid(): number | undefined {
    return this.#child.pid
  }

  request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    if (this.#lost) return Promise.reject(this.#lost)
    return new Promise<unknown>((resolve, reject) => {
      const id = this.#nextId++
      this.#write(requestLine(id, method, params))
      this.#pending.set(id, { resolve, reject })
    }) as Promise<Result<M>>
  }

  notify<M extends Method>(method: M, params: Params<M>): void {
    this.#send({ jsonrpc: '2.0', method, params })
  }

  /** Lets the server finish what it has been sent, and kills it if that takes too long. */
  async stop(): Promise<void> {
    this.#child.stdin.end()
    const timer = setTimeout(() => this.abandon('did not exit in time'), EXIT_GRACE_MS)
    await this.#ended.promise
    clearTimeout(timer)
  }

  /** Kills the server and fails every open request. `reason` completes "cellar serve ...". */
  abandon(reason: string): void {
    if (this.#lost) return
    const stderr = this.#stderrTail.trim()
    this.#lost = new ServerLost(`cellar serve ${reason}${stderr && `:\n${stderr}`}`)
    if (this.pid !== undefined) this.#child.kill('SIGKILL')
    for (const pipe of this.#child.stdio) pipe?.destroy()
    for (const { reject } of this.#pending.values()) reject(this.#lost)
    this.#pending.clear()
    this.#ended.resolve()
  }

  #send(message: object): void {
    this.#write(`${JSON.stringify(message)}\n`)
  }

  /** The server cannot say whose line was too long, so it would cost every session its running cell. */
  #write(line: string | Buffer): void {
    if (Buffer.byteLength(line) > MAX_LINE_MIB * 2 ** 20) {
      const message = `the message is over Cellar's limit of ${MAX_LINE_MIB} MiB`
      throw new RequestRefused({ code: INVALID_PARAMS, message })
    }
    this.#child.stdin.write(line)
  }

  #read(chunk: string): void {
    let start = 0
    for (let end = chunk.indexOf('\n'); end >= 0 && !this.#lost; end = chunk.indexOf('\n', start)) {
      const line = this.#partialLine + chunk.slice(start, end)
      this.#partialLine = ''
      start = end + 1
      try {
        this.#receive(JSON.parse(line))
      } catch {
        this.abandon(`wrote something that is not JSON-RPC (${line.slice(0, 200)})`)
      }
    }
    this.#partialLine += chunk.slice(start)
  }

  #receive({ id, method, params, result, error }: Message): void {
    if (method === 'tool') {
      void this.#answerTool(id, params)
    } else if (id === null) {
      // Nothing says which message was dropped, so its cell would wait for ever.
      this.abandon(`could not read a message (${error?.message})`)
    } else if (method === undefined) {
      const request = this.#pending.get(id)
      this.#pending.delete(id)
      if (error) request?.reject(new RequestRefused(error))
      else request?.resolve(result)
    }
  }

  async #answerTool(id: Message['id'], call: ToolCall): Promise<void> {
    try {
      this.#send({ jsonrpc: '2.0', id, result: (await this.#callTool(call)) ?? null })
    } catch (error) {
      this.#send({ jsonrpc: '2.0', id, error: { code: TOOL_FAILED, message: messageOf(error) } })
    }
  }
}
