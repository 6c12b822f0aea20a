import { illegalConstructor, invalidValue, missingArguments, unsupported } from '../errors'
import { onNextTurn } from '../timers'
import { type Callback, validateArray, validateFunction, validateObject } from '../validate'
import { defineInterface, internalKey } from './interface'
import { observers, type PerformanceEntry, performance, select } from './performance'

const entryTypes = Object.freeze(['function', 'mark', 'measure'])
const typesOnlyNodeHas = ['dns', 'gc', 'http', 'http2', 'net', 'resource']

export class PerformanceObserverEntryList {
  readonly #entries: PerformanceEntry[]

  constructor(key: symbol, entries: PerformanceEntry[]) {
    if (key !== internalKey) throw illegalConstructor()
    this.#entries = entries
  }

  getEntries(): PerformanceEntry[] {
    return select(this.#entries, undefined, undefined)
  }

  getEntriesByName(name: unknown, type?: unknown): PerformanceEntry[] {
    return select(this.#entries, `${name}`, type)
  }

  getEntriesByType(type: unknown): PerformanceEntry[] {
    return select(this.#entries, undefined, `${type}`)
  }
}

export class PerformanceObserver {
  readonly #callback: Callback
  #types: unknown[] = []
  #records: PerformanceEntry[] = []

  static get supportedEntryTypes(): readonly string[] {
    return entryTypes
  }

  constructor(callback: unknown) {
    validateFunction(callback, 'callback')
    this.#callback = callback
  }

  readonly #note = (entry: PerformanceEntry) => {
    if (!this.#types.includes(entry.entryType) || this.#records.push(entry) > 1) return
    onNextTurn(() => {
      const records = this.takeRecords()
      if (records.length > 0) this.#callback(new PerformanceObserverEntryList(internalKey, records), this)
    })
  }

  observe(options: { entryTypes?: unknown; type?: unknown; buffered?: boolean } = {}): void {
    validateObject(options, 'options')
    const { entryTypes: several, type, buffered } = options
    if (several === undefined && type === undefined)
      throw missingArguments('options.entryTypes', 'options.type')
    if (several && type)
      throw invalidValue('options.entryTypes', several, 'can not be set with options.type together')
    const types = several === undefined ? [...this.#types, type] : several
    validateArray(types, 'options.entryTypes')
    const missing = typesOnlyNodeHas.find((name) => types.includes(name))
    if (missing) throw unsupported(`Observing '${missing}' entries`)
    this.#types = [...types]
    observers.add(this.#note)
    if (buffered && type) for (const entry of performance.getEntriesByType(type)) this.#note(entry)
  }

  disconnect(): void {
    observers.delete(this.#note)
    this.#types = []
    this.#records = []
  }

  takeRecords(): PerformanceEntry[] {
    return this.#records.splice(0)
  }
}

defineInterface(PerformanceObserverEntryList)
defineInterface(PerformanceObserver)
