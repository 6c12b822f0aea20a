import { fileURLToPath } from 'node:url'
import { built, type Scratch } from '../common/scratch.ts'
import { McpClient } from './client.ts'

/** Starts `cellar mcp` in the scratch folder, until the test ends. */
export async function connect(scratch: Scratch, ...args: string[]): Promise<McpClient> {
  const client = await McpClient.start({
    command: built('CELLAR_BINARY'),
    args: ['mcp', ...args],
    cwd: scratch.path,
    env: { CELLAR_HOME: scratch.home },
  })
  scratch.defer(() => client.sdk.close())
  return client
}

export function connectWith(scratch: Scratch, mcpServers: object, ...args: string[]): Promise<McpClient> {
  return connect(scratch, '--servers', scratch.write('servers.json', JSON.stringify({ mcpServers })), ...args)
}

function nodeServer(specifier: string, ...args: string[]) {
  return { command: process.execPath, args: [fileURLToPath(import.meta.resolve(specifier)), ...args] }
}

export const REFERENCE_SERVER = nodeServer('@modelcontextprotocol/server-everything/dist/index.js')

/** The entry for scripted-server.ts, offering these tools. */
export function scriptedServer(...tools: string[]) {
  return nodeServer('./scripted-server.ts', ...tools)
}
