// Looks for cliffs: runs each idiom at two sizes, beside Node, and lists those that scale or run badly.
//
// Times are taken inside the cell, so they leave out storing it.
import assert from 'node:assert/strict'
import { runInThisContext } from 'node:vm'
import { messageOf } from '../../dsh-plugin/src/errors.ts'
import { Cellar } from '../support/cellar.ts'
import { FIXTURES, IDIOMS } from '../support/idioms.ts'
import { ms, type Row, relative, target } from '../support/table.ts'

const SMALL = 2_000
const LARGE = 10 * SMALL
const HIGHEST_GROWTH = 25
const HIGHEST_RATIO = 100
/** A shorter time is mostly noise, and holds nobody up. */
const NOTICEABLE_MS = 20
const TIMEOUT_MS = 5_000
const ATTEMPTS = 2

type Sample = { time: number; answer: string }
type Times = Record<'small' | 'large' | 'node', number>

export async function scaling(binary: string): Promise<Row[]> {
  await using cellar = new Cellar(binary)
  const idioms = Object.entries(IDIOMS).flatMap(([group, bodies]) =>
    Object.entries(bodies).map(([name, body]) => ({ Idiom: `${group}: ${name}`, body })),
  )
  const cliffs: Row[] = []
  for (const { Idiom, body } of idioms) {
    try {
      const times = await bestTimes(cellar, body)
      if (isCliff(times)) cliffs.push({ Idiom, ...columns(times) })
    } catch (error) {
      console.error(`${Idiom} failed: ${messageOf(error).split('\n')[0]}`)
      process.exitCode = 1
      cliffs.push({ Idiom, [`n = ${LARGE}`]: 'failed' })
    }
  }
  const goal = `growth to ${HIGHEST_GROWTH}x, ${HIGHEST_RATIO}x Node`
  const summary = `${idioms.length - cliffs.length} of ${idioms.length} have no cliff`
  return [...cliffs, { Idiom: summary, ...target(goal, cliffs.length === 0) }]
}

/** What looks like a cliff is measured again, in case the machine was busy. */
async function bestTimes(cellar: Cellar, body: string): Promise<Times> {
  const inCellar = async (n: number) =>
    (await cellar.value({
      session: 'scaling',
      code: `await ${program(body, n)}`,
      store: false,
      timeoutMs: TIMEOUT_MS,
    })) as Sample
  const best = { small: Infinity, large: Infinity, node: Infinity }
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const small = await inCellar(SMALL)
    const large = await inCellar(LARGE)
    const node: Sample = await runInThisContext(program(body, LARGE))
    assert.equal(large.answer, node.answer, `gave ${large.answer}, but Node gives ${node.answer}`)
    best.small = Math.min(best.small, small.time)
    best.large = Math.min(best.large, large.time)
    best.node = Math.min(best.node, node.time)
    if (!isCliff(best)) break
  }
  return best
}

function program(body: string, n: number): string {
  return `(async (n) => {
    ${FIXTURES}
    const start = performance.now()
    const answer = String(await (async () => { ${body} })())
    return { time: performance.now() - start, answer }
  })(${n})`
}

function isCliff({ small, large, node }: Times): boolean {
  return large > NOTICEABLE_MS && (large > HIGHEST_GROWTH * small || large > HIGHEST_RATIO * node)
}

function columns({ small, large, node }: Times): Row {
  return {
    [`n = ${SMALL}`]: ms(small),
    [`n = ${LARGE}`]: ms(large),
    Growth: `${Math.round(large / small)}x`,
    Node: ms(node),
    Ratio: relative(large / node),
  }
}
