import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { built, PATIENCE_MS, type Scratch } from '../common/scratch.ts'

/** Speaks to the server line by line, as no SDK would. */
export function rawServer(scratch: Scratch) {
  const server = spawn(built('CELLAR_BINARY'), ['mcp'], { env: scratch.env, timeout: PATIENCE_MS })
  scratch.defer(async () => void server.kill('SIGKILL'))
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]()
  const send = (message: object) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\r\n`)
  const until = async (isWanted: (message: { id?: unknown; method?: string }) => boolean) => {
    for (;;) {
      const message = JSON.parse((await lines.next()).value ?? assert.fail('the server ended'))
      assert.equal(message.jsonrpc, '2.0')
      if (isWanted(message)) return message
    }
  }
  /** Gives the revision that the server chose. */
  const initialize = async (protocolVersion = '2024-11-05'): Promise<string> => {
    const clientInfo = { name: 'raw', version: '1' }
    send({ id: 0, method: 'initialize', params: { protocolVersion, capabilities: {}, clientInfo } })
    const { result } = await until(({ id }) => id === 0)
    send({ method: 'notifications/initialized' })
    return result.protocolVersion
  }
  const run = (id: string, code: string, meta = {}) =>
    send({
      id,
      method: 'tools/call',
      params: { name: 'run_code', arguments: { code }, _meta: { progressToken: id, ...meta } },
    })
  return { server, until, initialize, run }
}
