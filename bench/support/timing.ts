import assert from 'node:assert/strict'

export function median(samples: number[]): number {
  const middle = samples.toSorted((a, b) => a - b)[samples.length >> 1]
  assert.ok(middle !== undefined, 'there are no samples')
  return middle
}

/** The milliseconds that `work` takes. A wrong answer throws. */
export async function timed(work: () => unknown, expected: unknown): Promise<number> {
  const start = performance.now()
  const value = await work()
  const elapsed = performance.now() - start
  assert.deepEqual(value, expected)
  return elapsed
}

/** Gives one time in milliseconds. */
export type Sampler = () => Promise<number>

/**
 * The median time of each contestant. They take turns, so that a busy spell on the machine falls on all
 * of them. The first round warms up and is not counted.
 */
export async function interleaved<Name extends string>(
  { rounds, perTurn = 1 }: { rounds: number; perTurn?: number },
  contestants: Record<Name, Sampler>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<Sampler>(contestants).map(([name, sample]) => ({
    name,
    sample,
    times: [] as number[],
  }))
  for (let round = 0; round <= rounds; round++) {
    for (const { sample, times } of entries) {
      for (let turn = 0; turn < perTurn; turn++) {
        const time = await sample()
        if (round > 0) times.push(time)
      }
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>
}
