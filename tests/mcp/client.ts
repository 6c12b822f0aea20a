// `cellar mcp` behind the official SDK's client.
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'

export interface Launch {
  command: string
  args: string[]
  cwd?: string
  env: Record<string, string>
}

export class McpClient {
  readonly sdk = new Client({ name: 'test', version: '1' })
  /** Lines that were not MCP, and answers to nothing. */
  readonly protocolErrors: Error[] = []
  readonly #transport: StdioClientTransport

  private constructor(launch: Launch) {
    this.#transport = new StdioClientTransport({ ...launch, stderr: 'ignore' })
    this.sdk.onerror = (error) => this.protocolErrors.push(error)
  }

  static async start(launch: Launch): Promise<McpClient> {
    const client = new McpClient(launch)
    await client.sdk.connect(client.#transport)
    return client
  }

  get pid(): number {
    return Number(this.#transport.pid)
  }

  async call(name: string, input: Record<string, unknown>, options?: RequestOptions) {
    const result = await this.sdk.callTool({ name, arguments: input }, undefined, options)
    const { content, isError } = result as CallToolResult
    const text = content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
    return { text, isError, images: content.filter((block) => block.type === 'image') }
  }

  /** What the model is shown of a cell. A failed cell throws. */
  async run(code: string, options?: RequestOptions): Promise<string> {
    const { text, isError } = await this.call('run_code', { code }, options)
    if (isError) throw new Error(text)
    return text
  }

  async description(): Promise<string> {
    const { tools } = await this.sdk.listTools()
    return tools.find(({ name }) => name === 'run_code')?.description ?? ''
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.sdk.close()
  }
}
