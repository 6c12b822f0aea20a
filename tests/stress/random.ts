// Seeded choices and mutations. CELLAR_SEED gives other ones, for a longer hunt.

const ODD_VALUES = [
  null,
  true,
  -1,
  0,
  0.5,
  2 ** 32,
  2 ** 64,
  '',
  '\0',
  '\ud83d',
  '中'.repeat(2000),
  [],
  [[]],
  {},
]
const ODD_BYTES = [0, 1, 0x7f, 0x80, 0xff, ...Buffer.from('"\\{}[](),:-.0e ')]

export class Random {
  #state: number

  constructor(stream: number) {
    this.#state = Math.imul(Number(process.env.CELLAR_SEED ?? 1), 0x9e3779b1) + stream
  }

  below(limit: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0
    const mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x45d9f3b) >>> 0
    return Math.floor((mixed / 2 ** 32) * limit)
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T
  }

  /** A copy with a few bytes changed, dropped, added or repeated, or with its end cut off. */
  mutate(bytes: Uint8Array): Buffer {
    const [at, length] = [this.below(bytes.length), 1 + this.below(4)]
    const from = this.below(bytes.length)
    const [inserted, removed] = this.pick<[Uint8Array, number]>([
      [Uint8Array.of(Number(bytes[at]) ^ (1 << this.below(8))), 1],
      [Uint8Array.of(this.pick(ODD_BYTES)), this.below(2)],
      [new Uint8Array(length).fill(0xff), this.below(2)],
      [bytes.subarray(from, from + 4 * length), this.below(2) * 4 * length],
      [new Uint8Array(), this.below(4) ? length : Infinity],
    ])
    return Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)])
  }

  mutateText(text: string): string {
    return this.mutate(Buffer.from(text)).toString()
  }

  /** A copy of JSON data in which one part has another type or size. */
  mutateValue(value: unknown): unknown {
    if (typeof value === 'string' && this.below(2)) return this.mutateText(value)
    if (typeof value !== 'object' || value === null || this.below(8) === 0) return this.pick(ODD_VALUES)
    const key = this.pick(Object.keys(value))
    return Object.assign(structuredClone(value), { [key]: this.mutateValue(Reflect.get(value, key)) })
  }
}
