import { format, type InspectOptions, inspect, uptime } from 'cellar:native'
import { callable, defineHidden, named } from '../define'
import { incompatibleOptions, typeError } from '../errors'
import { withDefaults } from '../inspect-defaults'
import { emitWarning } from '../process/warnings'
import { validateArray, validateInteger, validateObject, validateOneOf } from '../validate'

interface Sink {
  write(text: string, done?: (error?: unknown) => void): unknown
  once?(name: string, listener: () => void): unknown
  listenerCount?(name: string): number
  isTTY?: boolean
  getColorDepth?(): number
  _isStdio?: boolean
}

interface Options {
  stdout: Sink
  stderr?: Sink
  ignoreErrors?: boolean
  colorMode?: boolean | 'auto'
  inspectOptions?: InspectOptions | Map<Sink, InspectOptions>
  groupIndentation?: number
}

function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(3)}s`
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3).padStart(6, '0')
  const minutes = Math.floor(milliseconds / 60_000)
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`
  return `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, '0')}:${seconds} (h:mm:ss.mmm)`
}

function validateSink(sink: Sink | undefined, name: string): void {
  if (typeof sink?.write !== 'function') {
    throw typeError('ERR_CONSOLE_WRITABLE_STREAM', `Console expects a writable stream instance for ${name}`)
  }
}

/** A console's stream may fail, at once or later, without failing the program. */
function writeQuietly(sink: Sink, text: string): void {
  try {
    sink.write(text, (error) => {
      if (error && sink.listenerCount?.('error') === 0) sink.once?.('error', () => {})
    })
  } catch (error) {
    // A stack overflow is the program's own.
    if (error instanceof RangeError) throw error
  }
}

const showsColor = (sink: Sink) => (sink.getColorDepth?.() ?? 8) > 2

class Console {
  declare _stdout: Sink
  declare _stderr: Sink
  #ignoresErrors: boolean
  #colorMode: boolean | 'auto' = false
  #inspectOptions: Options['inspectOptions']
  #indentStep: number
  #indent = ''
  #counts = new Map<string, number>()
  #startTimes = new Map<string, number>()

  constructor(first: Options | Sink, second?: Sink, third?: boolean) {
    const options = (
      !first || 'write' in first ? { stdout: first, stderr: second, ignoreErrors: third } : first
    ) as Options
    const { stdout, stderr = stdout, colorMode = 'auto', inspectOptions, groupIndentation = 2 } = options
    validateSink(stdout, 'stdout')
    validateSink(stderr, 'stderr')
    validateOneOf(colorMode, 'colorMode', ['auto', true, false])
    validateInteger(groupIndentation, 'groupIndentation', 0, 1000)
    if (inspectOptions !== undefined) validateObject(inspectOptions, 'options.inspectOptions')
    this.#inspectOptions = inspectOptions
    const hasColors = [stdout, stderr].some((sink) => this.#optionsFor(sink)?.colors !== undefined)
    if (hasColors && options.colorMode !== undefined)
      throw incompatibleOptions('options.inspectOptions.color', 'colorMode')
    defineHidden(this, '_stdout', stdout)
    defineHidden(this, '_stderr', stderr)
    this.#ignoresErrors = options.ignoreErrors !== false
    this.#colorMode = colorMode
    this.#indentStep = groupIndentation
    // Bound, so that `const { log } = console` works.
    for (const name of Object.getOwnPropertyNames(Console.prototype)) {
      if (name !== 'constructor')
        Reflect.set(this, name, named(name, (this[name as 'log'] as () => void).bind(this)))
    }
  }

  #print(sink: Sink, text: string): void {
    const indent = this.#indent
    const line = indent === '' ? `${text}\n` : `${indent}${text.replaceAll('\n', `\n${indent}`)}\n`
    if (sink._isStdio || !this.#ignoresErrors) sink.write(line)
    else writeQuietly(sink, line)
  }

  #optionsFor(sink: Sink): InspectOptions | undefined {
    const given = this.#inspectOptions
    const options = given !== undefined && given instanceof Map ? given.get(sink) : given
    const inColor = this.#colorMode === 'auto' ? sink.isTTY && showsColor(sink) : this.#colorMode
    return inColor ? { colors: true, ...options } : options
  }

  #report(sink: Sink, args: unknown[]): void {
    this.#print(sink, format(withDefaults(this.#optionsFor(sink)), args))
  }

  #reportTime(method: string, label: string, args: unknown[]): void {
    const start = this.#startTimes.get(label)
    if (start === undefined) emitWarning(`No such label '${label}' for console.${method}()`)
    else this.log('%s: %s', label, formatDuration(uptime() - start), ...args)
  }

  log(...args: unknown[]): void {
    this.#report(this._stdout, args)
  }

  info(...args: unknown[]): void {
    this.#report(this._stdout, args)
  }

  debug(...args: unknown[]): void {
    this.#report(this._stdout, args)
  }

  dirxml(...args: unknown[]): void {
    this.#report(this._stdout, args)
  }

  warn(...args: unknown[]): void {
    this.#report(this._stderr, args)
  }

  error(...args: unknown[]): void {
    this.#report(this._stderr, args)
  }

  dir(value: unknown, options?: InspectOptions): void {
    this.#print(
      this._stdout,
      inspect(value, withDefaults({ customInspect: false, ...this.#optionsFor(this._stdout), ...options })),
    )
  }

  time(label: unknown = 'default'): void {
    if (this.#startTimes.has(`${label}`)) emitWarning(`Label '${label}' already exists for console.time()`)
    else this.#startTimes.set(`${label}`, uptime())
  }

  timeEnd(label: unknown = 'default'): void {
    this.#reportTime('timeEnd', `${label}`, [])
    this.#startTimes.delete(`${label}`)
  }

  timeLog(label: unknown = 'default', ...args: unknown[]): void {
    this.#reportTime('timeLog', `${label}`, args)
  }

  trace(...args: unknown[]): void {
    const trace = {
      name: 'Trace',
      message: format(withDefaults(this.#optionsFor(this._stderr)), args),
      stack: '',
    }
    Error.captureStackTrace(trace, Console.prototype.trace)
    this.error(trace.stack)
  }

  assert(condition?: unknown, ...args: unknown[]): void {
    if (condition) return
    if (typeof args[0] === 'string') this.warn(`Assertion failed: ${args[0]}`, ...args.slice(1))
    else this.warn('Assertion failed', ...args)
  }

  clear(): void {
    if (this._stdout.isTTY) this._stdout.write('\x1b[1;1H\x1b[0J')
  }

  count(label: unknown = 'default'): void {
    const count = (this.#counts.get(`${label}`) ?? 0) + 1
    this.#counts.set(`${label}`, count)
    this.log(`${label}: ${count}`)
  }

  countReset(label: unknown = 'default'): void {
    if (!this.#counts.delete(`${label}`)) emitWarning(`Count for '${label}' does not exist`)
  }

  group(...args: unknown[]): void {
    if (args.length > 0) this.log(...args)
    this.#indent += ' '.repeat(this.#indentStep)
  }

  groupCollapsed(...args: unknown[]): void {
    this.group(...args)
  }

  groupEnd(): void {
    this.#indent = this.#indent.slice(this.#indentStep)
  }

  table(data: unknown, columns?: string[]): void {
    if (columns !== undefined) validateArray(columns, 'properties')
    const { formatTable } = require('./table') as typeof import('./table')
    this.log(
      typeof data === 'object' && data !== null
        ? formatTable(data, columns, this.#optionsFor(this._stdout))
        : data,
    )
  }
}

export = callable(Console)
