// An MCP server that lists the tools named in its arguments, one a page, and misbehaves on request.
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js'

type Behaviour = (
  args: Record<string, unknown>,
  call: { signal: AbortSignal; requestId: string | number },
) => CallToolResult | Promise<CallToolResult>

const names = process.argv.slice(2)
const gate = Promise.withResolvers<void>()
const waits = { started: 0, cancelled: 0 }

const data = (structuredContent: Record<string, unknown>) => ({ content: [], structuredContent })
const text = (text: string) => ({ type: 'text', text }) as const
const image = (label: string) => ({ type: 'image', mimeType: 'image/png', data: btoa(label) }) as const

const BEHAVIOURS: Record<string, Behaviour> = {
  about: () => data({ pid: process.pid, cwd: process.cwd(), greeting: process.env.GREETING, ...waits }),
  launch: () => data({ env: process.env, names, client: server.getClientVersion()?.name }),
  /** Answers with these bytes, which the SDK would not send. */
  verbatim({ latin1 }, { requestId }) {
    process.stdout.write(`{"jsonrpc":"2.0","id":${JSON.stringify(requestId)},"result":${latin1}}\n`, 'latin1')
    return new Promise(() => {})
  },
  /** From now on it outlives its input, and notes a SIGTERM in a file without obeying it. */
  linger({ note }) {
    setTimeout(() => {}, 100_000)
    process.on('SIGTERM', () => writeFileSync(String(note), ''))
    return data({ pid: process.pid })
  },
  draw: ({ label }) => ({ content: [text('drawn'), image(String(label))] }),
  long: ({ length }) => ({ content: [text('x'.repeat(Number(length)))] }),
  refuse: () => ({ isError: true, content: [text('not today')] }),
  truncate: () => ({ content: [text('cut 😀'.slice(0, -1))] }),
  crash: () => Promise.reject(new Error('the handler broke')),
  die: () => process.exit(1),
  chatter() {
    console.log('Listening on stdio...')
    return { content: [text('one'), text('two')] }
  },
  async wait(_, { signal }) {
    waits.started++
    await Promise.race([gate.promise, once(signal, 'abort').then(() => waits.cancelled++)])
    return { content: [image('late')] }
  },
  async grow() {
    names.push('grown')
    await server.sendToolListChanged()
    return data({})
  },
  release() {
    gate.resolve()
    return data({})
  },
}

const server = new Server(
  { name: 'scripted', version: '1' },
  { capabilities: { tools: { listChanged: true } } },
)
server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const page = Number(params?.cursor ?? 0)
  const tools = [{ name: names[page], inputSchema: { type: 'object' } }]
  return page + 1 < names.length ? { tools, nextCursor: String(page + 1) } : { tools }
})
server.setRequestHandler(CallToolRequestSchema, ({ params: { name, arguments: args = {} } }, call) => {
  return BEHAVIOURS[name]?.(args, call) ?? data({ name, args, greeting: process.env.GREETING })
})
await server.connect(new StdioServerTransport())
