// A small warm cell through `cellar mcp`, beside the same through `cellar serve`. Both store it.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { McpClient } from '../../tests/mcp/client.ts'
import { Cellar } from '../support/cellar.ts'
import { ms, type Row, ratioTarget } from '../support/table.ts'
import { interleaved, timed } from '../support/timing.ts'

export async function mcp(binary: string): Promise<Row[]> {
  await using cellar = new Cellar(binary)
  await using bare = await startBareClient(binary, cellar.env)
  await using sdk = await McpClient.start({
    command: binary,
    args: ['mcp', '--session', 'sdk'],
    env: { CELLAR_HOME: cellar.home },
  })
  let count = 0
  const smallCell = (client: { run(code: string): Promise<string> }) => () => {
    const n = count++
    return timed(() => client.run(`const a = 1; a + ${n}`), String(1 + n))
  }
  const time = await interleaved(
    { rounds: 20, perTurn: 50 },
    { serve: () => cellar.timeSmallCell('serve'), bare: smallCell(bare), sdk: smallCell(sdk) },
  )
  const row = (Work: string, ours: number) => ({
    Work,
    MCP: ms(ours),
    serve: ms(time.serve),
    ...ratioTarget(ours / time.serve, 2),
  })
  return [row('Small warm cell', time.bare), row("With the official SDK's client", time.sdk)]
}

/** Like the client of `serve`, and unlike the SDK's, it checks no message against a schema. */
async function startBareClient(binary: string, env: NodeJS.ProcessEnv) {
  const server = spawn(binary, ['mcp', '--session', 'bare'], { env, stdio: ['pipe', 'pipe', 'inherit'] })
  const exited = once(server, 'exit')
  const answers = createInterface(server.stdout)[Symbol.asyncIterator]()
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  let id = 0
  const request = async (method: string, params: object) => {
    send({ id: id++, method, params })
    return JSON.parse((await answers.next()).value ?? assert.fail('cellar mcp ended')).result
  }
  const clientInfo = { name: 'bench', version: '1' }
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo })
  send({ method: 'notifications/initialized' })
  return {
    run: async (code: string): Promise<string> =>
      (await request('tools/call', { name: 'run_code', arguments: { code } })).content[0].text,
    async [Symbol.asyncDispose]() {
      server.stdin.end()
      await exited
    },
  }
}
