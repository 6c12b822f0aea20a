import { uptime } from 'cellar:native'
import { named } from '../define'
import { illegalConstructor, invalidType, missingArguments, typeError } from '../errors'
import { type Callback, validateFunction, validateNumber, validateObject } from '../validate'
import { DOMException } from './dom-exception'
import { EventTarget } from './event-target'
import { defineInterface, internalKey } from './interface'

interface Entry {
  name: string
  entryType: string
  startTime: number
  duration: number
  detail: unknown
}

interface MeasureOptions {
  start?: unknown
  end?: unknown
  duration?: unknown
  detail?: unknown
}

function checkTimestamp(time: unknown, name: string): number {
  validateNumber(time, name)
  if (time < 0) throw typeError('ERR_PERFORMANCE_INVALID_TIMESTAMP', `${time} is not a valid timestamp`)
  return time
}

/** Each is told of every new entry. */
export const observers = new Set<(entry: PerformanceEntry) => void>()

function announce(entry: PerformanceEntry): PerformanceEntry {
  for (const observer of observers) observer(entry)
  return entry
}

/** The entries of a name and a type, where given, by their start. */
export function select(entries: PerformanceEntry[], name: unknown, type: unknown): PerformanceEntry[] {
  return entries
    .filter(
      (entry) =>
        (name === undefined || entry.name === `${name}`) &&
        (type === undefined || entry.entryType === `${type}`),
    )
    .sort((a, b) => a.startTime - b.startTime)
}

export class PerformanceEntry {
  readonly #entry: Entry

  constructor(key: symbol, entry: Entry) {
    if (key !== internalKey) throw illegalConstructor()
    const { detail = null } = entry
    entry.detail = detail === null || entry.entryType === 'function' ? detail : structuredClone(detail)
    this.#entry = entry
  }

  get name(): string {
    return this.#entry.name
  }

  get entryType(): string {
    return this.#entry.entryType
  }

  get startTime(): number {
    return this.#entry.startTime
  }

  get duration(): number {
    return this.#entry.duration
  }

  get detail(): unknown {
    return this.#entry.detail
  }

  toJSON(): Entry {
    return { ...this.#entry }
  }
}

export class PerformanceMark extends PerformanceEntry {
  constructor(name: unknown, options?: { startTime?: number; detail?: unknown } | null) {
    if (arguments.length === 0) throw missingArguments('name')
    if (options !== undefined && options !== null) validateObject(options, 'options')
    const startTime = checkTimestamp(options?.startTime ?? uptime(), 'startTime')
    super(internalKey, {
      name: `${name}`,
      entryType: 'mark',
      startTime,
      duration: 0,
      detail: options?.detail,
    })
  }
}

export class PerformanceMeasure extends PerformanceEntry {}

export class Performance extends EventTarget {
  #entries: PerformanceEntry[] = []

  constructor(key?: symbol) {
    if (key !== internalKey) throw illegalConstructor()
    super()
  }

  /** Worked out on each use, so that adding `now()` gives the time of day after a restart too. */
  get timeOrigin(): number {
    return Date.now() - uptime()
  }

  now(): number {
    return uptime()
  }

  mark(...args: ConstructorParameters<typeof PerformanceMark>): PerformanceEntry {
    return this.#add(new PerformanceMark(...args))
  }

  measure(name: unknown, startOrOptions?: unknown, endMark?: unknown): PerformanceEntry {
    if (arguments.length === 0) throw missingArguments('name')
    const isOptions = typeof startOrOptions === 'object' && startOrOptions !== null
    const options: MeasureOptions = isOptions ? startOrOptions : { start: startOrOptions }
    const misuse = (message: string) => typeError('ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message)
    if (isOptions && endMark !== undefined && (options.start ?? options.end) !== undefined) {
      throw misuse('endMark must not be specified')
    }
    const [start, end, duration] = [options.start, options.end ?? endMark, options.duration].map((mark) =>
      this.#timeOf(mark),
    )
    if (start !== undefined && end !== undefined && duration !== undefined) {
      throw misuse('Must not have options.start, options.end, and options.duration specified')
    }
    const endTime = end ?? (start === undefined || duration === undefined ? uptime() : start + duration)
    const startTime = start ?? (end === undefined || duration === undefined ? 0 : end - duration)
    const entry = { name: `${name}`, entryType: 'measure', startTime, duration: endTime - startTime }
    return this.#add(new PerformanceMeasure(internalKey, { ...entry, detail: options.detail }))
  }

  #add(entry: PerformanceEntry): PerformanceEntry {
    this.#entries.push(entry)
    return announce(entry)
  }

  #timeOf(mark: unknown): number | undefined {
    if (mark === undefined) return undefined
    if (typeof mark === 'number') return checkTimestamp(mark, 'mark')
    const found = this.#entries.findLast((entry) => entry.entryType === 'mark' && entry.name === `${mark}`)
    if (found) return found.startTime
    throw new DOMException(`The "${mark}" performance mark has not been set`, 'SyntaxError')
  }

  getEntries(): PerformanceEntry[] {
    return select(this.#entries, undefined, undefined)
  }

  getEntriesByName(name: unknown, type?: unknown): PerformanceEntry[] {
    if (arguments.length === 0) throw missingArguments('name')
    return select(this.#entries, `${name}`, type)
  }

  getEntriesByType(type: unknown): PerformanceEntry[] {
    if (arguments.length === 0) throw missingArguments('type')
    return select(this.#entries, undefined, `${type}`)
  }

  #clear(type: string, given: unknown): void {
    const name = given === undefined ? given : `${given}`
    this.#entries = this.#entries.filter(
      (entry) => entry.entryType !== type || (name !== undefined && entry.name !== name),
    )
  }

  clearMarks(name?: unknown): void {
    this.#clear('mark', name)
  }

  clearMeasures(name?: unknown): void {
    this.#clear('measure', name)
  }

  timerify(work: unknown, options: { histogram?: { record(nanoseconds: number): void } } = {}): Callback {
    validateFunction(work, 'fn')
    validateObject(options, 'options')
    const { histogram } = options
    if (histogram !== undefined && typeof histogram?.record !== 'function') {
      throw invalidType('options.histogram', 'an instance of RecordableHistogram', histogram)
    }
    const { name, length } = work
    function timed(this: unknown, ...args: unknown[]): unknown {
      const startTime = uptime()
      const report = () => {
        const duration = uptime() - startTime
        histogram?.record(Math.max(Math.ceil(duration * 1e6), 1))
        const entry = { name, entryType: 'function', startTime, duration, detail: args }
        announce(Object.assign(new PerformanceEntry(internalKey, entry), args))
      }
      const result = new.target
        ? Reflect.construct(work as Callback, args)
        : Reflect.apply(work as Callback, this, args)
      if (!new.target && typeof Object(result).finally === 'function') return Object(result).finally(report)
      report()
      return result
    }
    return Object.defineProperty(named(`timerified ${name}`, timed), 'length', { value: length })
  }

  toJSON(): object {
    return { timeOrigin: this.timeOrigin }
  }
}

defineInterface(PerformanceEntry, ['name', 'entryType', 'startTime', 'duration', 'detail'])
defineInterface(PerformanceMark)
defineInterface(PerformanceMeasure)
defineInterface(Performance, ['timeOrigin'])

export const performance = new Performance(internalKey)
