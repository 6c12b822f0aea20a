// A scripted model behind DeepSeek's chat-completions endpoint, on loopback.
//
// A user message that holds a script's marker starts that script. The position in the script is read
// from each request, so restarts, forks and subagents need no state here.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

/** One reply: the code of a `run_code` call, any call, or several. String arguments are sent as they are. */
export type Step = Reply | ((results: string[]) => Call | Promise<Call>)

type Reply = string | Call | Call[]

interface Call {
  name: string
  arguments: object | string
  /** A provider chooses this. By default it is unique. */
  id?: string
}

interface Message {
  role: string
  content: string | { type: string; text?: string }[] | null
  tool_calls?: { function: { name: string; arguments: string } }[]
}

export interface ModelRequest {
  messages: Message[]
  tools?: { function: { name: string; description: string } }[]
}

const MARKER = /@script:[\da-f-]{36}/

const ASKS_FOR_SUMMARY = /acting as a compaction engine/

export function textOf({ content }: Message): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '')
}

/** The system prompt and the tools. */
export function promptOf(request: ModelRequest | undefined): string {
  const system = request?.messages[0]
  if (!system) throw new Error('the model got no request')
  return `${textOf(system)}\n${JSON.stringify(request.tools)}`
}

export class Script {
  readonly marker = `@script:${randomUUID()}`
  readonly steps: Step[]
  readonly requests: ModelRequest[] = []

  constructor(steps: Step[]) {
    this.steps = steps
  }

  /** The tool results that the model has been shown since the marker. */
  get results(): string[] {
    return this.#messages.filter(({ role }) => role === 'tool').map(textOf)
  }

  /** The other messages that the model has been shown since the marker, if they match. */
  notices(pattern: RegExp): string[] {
    const texts = this.#messages.filter(({ role }) => role === 'user').map(textOf)
    return texts.filter((text) => pattern.test(text))
  }

  /** The model's own calls, as its history shows them. */
  get calls(): { name: string; arguments: string }[] {
    return this.#messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function))
  }

  get nextStep(): Reply | Promise<Call> | undefined {
    const step = this.steps[this.#messages.filter(({ role }) => role === 'assistant').length]
    return typeof step === 'function' ? step(this.results) : step
  }

  get finished(): boolean {
    return this.results.length === this.steps.flat().length && this.requests.length > 0
  }

  get #messages(): Message[] {
    const messages = this.requests.at(-1)?.messages ?? []
    return messages.slice(messages.findLastIndex((message) => markerOf(message) === this.marker))
  }
}

function markerOf(message: Message): string | undefined {
  return message.role === 'user' ? MARKER.exec(textOf(message))?.[0] : undefined
}

export class Model {
  readonly #scripts = new Map<string | undefined, Script>()
  readonly #server = createServer((request, response) => this.#serve(request, response))

  static async start(): Promise<Model> {
    const model = new Model()
    await once(model.#server.listen(0, '127.0.0.1'), 'listening')
    return model
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  script(...steps: Step[]): Script {
    const script = new Script(steps)
    this.#scripts.set(script.marker, script)
    return script
  }

  stop(): void {
    this.#server.close().closeAllConnections()
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // The body is cut short when a test kills DSH.
    const body = (await json(request).catch(() => undefined)) as ModelRequest | undefined
    if (!body || !request.url?.endsWith('/chat/completions')) return void response.writeHead(404).end()

    // A request without tools asks for the session's title.
    const isStep = body.tools && !body.messages.some((message) => ASKS_FOR_SUMMARY.test(textOf(message)))
    const script = isStep ? this.#scripts.get(body.messages.map(markerOf).findLast(Boolean)) : undefined
    script?.requests.push(body)
    const step = await script?.nextStep
    const delta = step === undefined ? { content: 'Done.' } : { tool_calls: [step].flat().map(toolCall) }
    const finish_reason = step === undefined ? 'stop' : 'tool_calls'
    const event = {
      choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason }],
      usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(`data: ${JSON.stringify(event)}\n\ndata: [DONE]\n\n`)
  }
}

function toolCall(step: string | Call, index: number): object {
  const {
    name,
    arguments: args,
    id = `call_${randomUUID()}`,
  }: Call = typeof step === 'string'
    ? { name: 'run_code', arguments: { code: step, description: 'Test' } }
    : step
  const text = typeof args === 'string' ? args : JSON.stringify(args)
  return { index, id, type: 'function', function: { name, arguments: text } }
}
