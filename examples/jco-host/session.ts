// One session: an instance of the component, with Node's event loop as its own.
import type { Component, Imports } from './component.ts'
import type { Cell, Event, Outcome, Step } from './generated/interfaces/exports/cellar-repl-run-code.js'
import type { Session as Exports } from './generated/session.js'
import { SURROUNDINGS } from './surroundings.ts'

export interface Options {
  /** What cells see on `tools`. Arguments and values are JSON data. */
  tools: Record<string, (args: unknown) => unknown>
  print: (text: string) => void
}

const CELL_OPTIONS: Omit<Cell, 'source'> = {
  bindingUpdates: 'stateful',
  isEdit: false,
  presentation: { tag: 'whole' },
  valueLimits: { nodes: 100_000n, edges: 1_000_000n, arrayLength: 1_000_000n, bigintDigits: 100_000n },
}

export class Session {
  #exports!: Exports
  #lastHandle = 0n
  /** What may yet wake a cell: timers, and tool calls, which have none. */
  readonly #live = new Map<bigint, NodeJS.Timeout | undefined>()
  #endCell: ((outcome: Outcome) => void) | undefined

  static async open(component: Component, options: Options): Promise<Session> {
    const session = new Session()
    session.#exports = await component({ ...SURROUNDINGS, ...session.#imports(options) })
    session.#exports.runCode.attach(new BigUint64Array())
    return session
  }

  run(source: string): Promise<Outcome> {
    return this.#drive(() => this.#exports.runCode.start({ source, ...CELL_OPTIONS }))
  }

  /** A portable snapshot, which `cellar session import` reads too. */
  save() {
    return this.#exports.snapshot.save()
  }

  load(snapshot: Uint8Array): Promise<Outcome> {
    return this.#drive(() => this.#exports.snapshot.load(snapshot))
  }

  async #drive(start: () => Step): Promise<Outcome> {
    if (this.#endCell) throw new Error('a cell is still running')
    const { promise, resolve } = Promise.withResolvers<Outcome>()
    const step = start()
    this.#endCell = resolve
    this.#follow(step)
    return promise
  }

  #deliver(event: Event): void {
    this.#follow(this.#exports.runCode.deliver(event))
  }

  #follow(step: Step): void {
    const endCell = this.#endCell
    if (!endCell || (step.tag === 'waiting' && this.#live.size > 0)) return
    this.#endCell = undefined
    if (step.tag === 'done') endCell(step.val)
    else {
      const val = this.#exports.runCode.stop({ reason: { tag: 'stalled' }, effects: [], unlistedEffects: 0 })
      endCell({ tag: 'err', val })
    }
  }

  #startTimer(delay: number, repeat: boolean): bigint {
    const handle = ++this.#lastHandle
    const fire = () => {
      if (!repeat) this.#live.delete(handle)
      this.#deliver({ tag: 'timer', val: handle })
    }
    this.#live.set(handle, (repeat ? setInterval : setTimeout)(fire, delay))
    return handle
  }

  /** The result is delivered later, even that of a plain function: a component cannot be re-entered. */
  #startCall(call: () => unknown): bigint {
    const handle = ++this.#lastHandle
    this.#live.set(handle, undefined)
    void Promise.resolve()
      .then(call)
      .then((value) => ({ tag: 'ok', val: JSON.stringify(value) ?? 'null' }) as const)
      .catch((error) => ({ tag: 'err', val: String(error?.message ?? error) }) as const)
      .then((result) => {
        if (this.#live.delete(handle)) this.#deliver({ tag: 'tool-result', val: [handle, result] })
      })
    return handle
  }

  #imports({ tools, print }: Options): Imports {
    const call = (name: string, args: string) =>
      this.#startCall(() => {
        if (!Object.hasOwn(tools, name)) throw new Error(`this host has no ${name}`)
        return tools[name]?.(JSON.parse(args))
      })
    const decoder = new TextDecoder()
    const write = (_channel: string, bytes: Uint8Array) => print(decoder.decode(bytes, { stream: true }))
    return {
      'cellar:repl/output': { write, lastWords: print },
      'cellar:repl/timers': { start: (delay, repeat) => this.#startTimer(delay, repeat) },
      'cellar:repl/tools': {
        names: () => Object.keys(tools),
        describe: () => Object.keys(tools).map((name) => ({ name })),
        call,
        runCode: (code) => call('code.run', JSON.stringify({ code })),
        acceptsDrafts: () => false,
        submitDraft: (draft) => call('code.submitBindingDraft', draft),
      },
      'cellar:repl/handles': {
        release: (handle) => {
          clearTimeout(this.#live.get(handle))
          this.#live.delete(handle)
        },
        keepAlive: (handle, keep) => void this.#live.get(handle)?.[keep ? 'ref' : 'unref'](),
      },
    }
  }
}
