// An MCP server that lists one tool a page, and misbehaves on request.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'

const NAMES = ['echo', 'refuse', 'die']
const server = new Server({ name: 'paged', version: '1' }, { capabilities: { tools: {} } })

server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const page = Number(params?.cursor ?? 0)
  const tools = [{ name: NAMES[page], inputSchema: { type: 'object' } }]
  return page + 1 < NAMES.length ? { tools, nextCursor: String(page + 1) } : { tools }
})
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  if (params.name === 'die') process.exit(1)
  if (params.name === 'refuse') return { isError: true, content: [{ type: 'text', text: 'not today' }] }
  return { content: [], structuredContent: params.arguments }
})
await server.connect(new StdioServerTransport())
