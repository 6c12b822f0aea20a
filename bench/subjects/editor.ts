// The editor's syntax check, as a command and through a running server, beside `node --check`.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { transformSync } from 'esbuild'
import { Cellar } from '../support/cellar.ts'
import { ms, type Row, ratioTarget, relative } from '../support/table.ts'
import { interleaved, timed } from '../support/timing.ts'

/** A source file of this project, of about 200 lines. */
const TYPICAL = join(import.meta.dirname, '../../dsh-plugin/src/repl.ts')
const LARGE_BYTES = 5_000_000

/** How many times faster than Node each way should be. */
type Targets = { command?: number; server?: number }

export async function editor(binary: string): Promise<Row[]> {
  await using cellar = new Cellar(binary)
  const path = join(cellar.home, 'sample.mjs')
  const exitStatus = (file: string, ...args: string[]) =>
    spawnSync(file, [...args, path], { env: cellar.env, stdio: 'ignore' }).status
  const accepts = {
    node: () => exitStatus(process.execPath, '--check') === 0,
    command: () => exitStatus(binary, 'code', 'validate') === 0,
    server: async () => (await cellar.client.request('code', { step: 'validate', path })).ok,
  }

  const measure = async (
    source: string,
    turns: { rounds: number; perTurn?: number },
    targets: Targets = {},
  ) => {
    writeFileSync(path, `${source}\n)`)
    for (const check of Object.values(accepts)) assert.equal(await check(), false, 'an error was missed')
    // The text differs each time, so that no cache can answer.
    let count = 0
    const sampler = (check: () => unknown) => () => {
      writeFileSync(path, `${source}// ${count++}\n`)
      return timed(check, true)
    }
    const time = await interleaved(turns, {
      node: sampler(accepts.node),
      command: sampler(accepts.command),
      server: sampler(accepts.server),
    })
    const row = (how: string, ours: number, timesFaster?: number): Row => ({
      Work: `${Math.round(source.length / 1000).toLocaleString('en-US')} KB, ${how}`,
      Cellar: ms(ours),
      'node --check': ms(time.node),
      ...(timesFaster
        ? ratioTarget(ours / time.node, 1 / timesFaster)
        : { Ratio: relative(ours / time.node) }),
    })
    return [
      row('cellar code validate', time.command, targets.command),
      row('through a running server', time.server, targets.server),
    ]
  }

  const source = readFileSync(TYPICAL, 'utf8')
  const asModule = transformSync(source, { loader: 'ts' }).code
  const asStatement = transformSync(source, { loader: 'ts', format: 'iife' }).code
  return [
    ...(await measure(asModule, { rounds: 8, perTurn: 5 }, { command: 5, server: 50 })),
    ...(await measure(asStatement.repeat(Math.ceil(LARGE_BYTES / asStatement.length)), { rounds: 5 })),
  ]
}
