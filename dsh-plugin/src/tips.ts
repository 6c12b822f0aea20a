// Short advice after failures that the model tends to repeat.
import type { Settings } from './settings.ts'

interface Topic {
  /** Matches the first line of a diagnostic. */
  pattern: RegExp
  /** How many such failures it takes, with no successful cell between them. */
  after: number
  advice: string
  detail: string
}

const TOPICS: Topic[] = [
  {
    pattern: /^error\[PTC-N001\]|ReferenceError/,
    after: 2,
    advice: 'Check names before you use them: `await repl.bindings()` lists the variables that exist.',
    detail:
      'A name exists only once its declaration has run, and one inside a block or function stays there. ' +
      'Tools are members of `tools`; `await capabilities.find(name)` looks one up.',
  },
  {
    pattern: /\b(ENOENT|ENOTDIR|ENOEXEC|command not found|is not recognized as|no such file or directory)\b/i,
    after: 1,
    advice: 'A program, shell or path was not found. Look at what exists before you try again.',
    detail:
      'Relative paths start at `process.cwd()`. `process.platform` and `process.env.PATH` tell which ' +
      'programs can run. Pipes and globs need a shell, and `~` is not expanded in a file path.',
  },
]

export class Tips {
  readonly #failures = new Map<Topic, number>()
  #due: Topic | undefined
  #messagesSinceTip = Infinity

  cellEnded(diagnostic: string | undefined): void {
    if (diagnostic === undefined) this.#failures.clear()
    const headline = diagnostic?.split('\n', 1)[0] ?? ''
    this.#due = TOPICS.find(({ pattern }) => pattern.test(headline))
    if (this.#due) this.#failures.set(this.#due, (this.#failures.get(this.#due) ?? 0) + 1)
  }

  /** Call once before each of the model's messages. */
  take(settings: Settings): string | undefined {
    const topic = this.#due
    this.#due = undefined
    this.#messagesSinceTip++
    if (!topic || !settings.tipsEnabled || this.#messagesSinceTip < settings.tipCooldownMessages)
      return undefined
    const failures = this.#failures.get(topic) ?? 0
    if (failures < topic.after) return undefined
    this.#messagesSinceTip = 0
    return `Tip: ${topic.advice}${failures > settings.tipEscalationFailures ? ` ${topic.detail}` : ''}`
  }
}
