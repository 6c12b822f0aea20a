// What it costs to use something that lives in the bridge's Node process.
import assert from 'node:assert/strict'
import { Cellar } from '../support/cellar.ts'
import { ms, type Row, target } from '../support/table.ts'
import { median } from '../support/timing.ts'

const CALL_TARGET_MS = 0.1
const ROUNDS = 7
const SETUP = `
  import net, { isIP } from 'node:net'
  import { DatabaseSync } from 'node:sqlite'
  const { setImmediate: later } = require('bridge:timers/promises')
  const { AsyncResource } = require('bridge:async_hooks')
  const select = new DatabaseSync(':memory:').prepare('select ? + 1 as n')
  const scope = new AsyncResource('bench'), four = () => 4
  const megabyte = new Uint8Array(1e6), { serialize } = require('bridge:v8')`

/** Each expression gives 4. */
const WORK = [
  { name: 'Call a function', code: `isIP('127.0.0.1')`, count: 2000, isCall: true },
  { name: 'Call a method', code: `net.isIP('127.0.0.1')`, count: 2000, isCall: true },
  { name: 'Query SQLite for a row', code: 'select.get(3).n', count: 1000 },
  { name: 'Call with a callback', code: 'scope.runInAsyncScope(four)', count: 1000 },
  { name: 'Await a promise', code: 'await later(4)', count: 500 },
  { name: 'Send 1 MB and get it back', code: 'serialize(megabyte).length > 1e6 ? 4 : 0', count: 3 },
]

export async function bridge(binary: string): Promise<Row[]> {
  await using cellar = new Cellar(binary)
  const time = async (session: string, expression: string, count: number) => {
    const code = `return (async () => {
      let total = 0
      const start = performance.now()
      for (let i = 0; i < ${count}; i++) total += ${expression}
      return [total, performance.now() - start]
    })()`
    const [total, elapsed] = (await cellar.value({ session, code })) as [number, number]
    assert.equal(total, 4 * count)
    return elapsed / count
  }
  const sample = async (measure: (round: number) => Promise<number>) => {
    const times = []
    for (let round = 0; round < ROUNDS; round++) times.push(await measure(round))
    return median(times)
  }

  const start = await sample((round) => time(`start-${round}`, `require('node:net').isIP('127.0.0.1')`, 1))
  const rows: Row[] = [{ Work: 'Start Node and make a first call', Time: ms(start) }]
  await cellar.value({ session: 'calls', code: SETUP })
  for (const { name, code, count, isCall } of WORK) {
    const each = await sample(() => time('calls', code, count))
    rows.push({
      Work: name,
      Time: ms(each),
      ...(isCall && target(`under ${ms(CALL_TARGET_MS)}`, each < CALL_TARGET_MS)),
    })
  }
  return rows
}
