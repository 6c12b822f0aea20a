// The message of a failed assertion that was given none.

import { inspect } from 'cellar:native'
import { diffLines, type Edit } from './line-diff'

const headings: Record<string, string> = {
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
}

const isObject = (value: unknown) => typeof value === 'object' && value !== null
const areReferences = (a: unknown, b: unknown) =>
  (isObject(a) && isObject(b)) || (typeof a === 'function' && typeof b === 'function')

function show(value: unknown): string {
  const options = {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: null,
    sorted: true,
    getters: true,
  }
  return inspect(value, options)
}

/** Two errors always differ in their stacks, which would bury what else differs. */
function withoutStack(value: unknown): unknown {
  if (!(value instanceof Error)) return value
  const copy = Object.assign(Object.create(Object.getPrototypeOf(value)), value)
  Object.defineProperty(copy, 'message', { value: value.message })
  if (Object.hasOwn(value, 'cause'))
    Object.defineProperty(copy, 'cause', { value: withoutStack(value.cause) })
  return copy
}

const shorten = (text: string, limit: number) =>
  text.length > limit ? `${text.slice(0, limit - 3)}...` : text

/** Long runs of equal lines keep their first five and their last. */
function printEdits(edits: Edit[]): { text: string; skipped: boolean } {
  const lines: string[] = []
  let skipped = false
  let run: string[] = []
  for (const [mark, line] of edits) {
    if (mark === ' ') {
      run.push(`  ${line}`)
      continue
    }
    skipped ||= run.length > 7
    lines.push(...(run.length > 7 ? [...run.slice(0, 5), '...', ...run.slice(-1)] : run), `${mark} ${line}`)
    run = []
  }
  return { text: [...lines, ...run.slice(0, 5)].join('\n').trimEnd(), skipped }
}

function compareOneLine(
  heading: string,
  actual: unknown,
  expected: unknown,
  left: string,
  right: string,
): string {
  const quotes = [actual, expected].filter((value) => typeof value === 'string').length * 2
  if (left.length + right.length - quotes <= 12 && (actual !== 0 || expected !== 0))
    return `${heading}\n\n${left} !== ${right}\n`
  const first = left.split('').findIndex((character, index) => character !== right[index])
  const caret =
    quotes === 4 && left.length + right.length <= 80 && first >= 3 ? `\n${' '.repeat(first + 2)}^` : ''
  return `${heading}\n+ actual - expected\n\n+ ${left}\n- ${right}${caret}\n`
}

function describeDifference(
  actual: unknown,
  expected: unknown,
  operator: string,
  given: string | undefined,
  isFull: boolean,
): string {
  const byReference = operator === 'strictEqual' && areReferences(actual, expected)
  const heading =
    given || (byReference ? 'Expected "actual" to be reference-equal to "expected":' : headings[operator])
  const [left, right] = [show(actual), show(expected)]
  const [leftLines, rightLines] = [left.split('\n'), right.split('\n')]
  if (leftLines.length === 1 && rightLines.length === 1 && !(isObject(actual) && isObject(expected))) {
    return compareOneLine(heading, actual, expected, left, right)
  }
  const skipNote = '\n... Skipped lines'
  if (left === right) {
    const sameHeading = given || 'Values have same structure but are not reference-equal:'
    if (leftLines.length <= 50 || isFull) return `${sameHeading}\n\n${left}\n`
    return `${sameHeading}${skipNote}\n\n${leftLines.slice(0, 50).join('\n')}\n...}\n`
  }
  const same = (a: string, b: string) => a === b || (isObject(actual) && (`${a},` === b || a === `${b},`))
  const { text, skipped } = printEdits(diffLines(leftLines, rightLines, same))
  return `${heading}\n+ actual - expected${skipped ? skipNote : ''}\n\n${text}\n`
}

function describeSameness(actual: unknown, operator: string, isFull: boolean): string {
  const byReference = operator === 'notStrictEqual' && areReferences(actual, actual)
  const heading = byReference
    ? 'Expected "actual" not to be reference-equal to "expected":'
    : headings[operator]
  const lines = show(actual).split('\n')
  if (lines.length === 1) return `${heading}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`
  return `${heading}\n\n${(lines.length > 50 && !isFull ? [...lines.slice(0, 46), '...'] : lines).join('\n')}\n`
}

/** A `given` message replaces the heading of a comparison, and the whole of any other message. */
export function describeFailure(
  actual: unknown,
  expected: unknown,
  operator: string,
  given: string | undefined,
  isFull = false,
): string {
  if (actual instanceof Error && expected instanceof Error)
    [actual, expected] = [actual, expected].map(withoutStack)
  const isNegative = operator?.startsWith('not')
  if (Object.hasOwn(headings, operator) && !isNegative)
    return describeDifference(actual, expected, operator, given, isFull)
  if (given !== undefined) return given
  if (Object.hasOwn(headings, operator)) return describeSameness(actual, operator, isFull)
  const [left, right] = [show(actual), show(expected)]
  if (operator === 'notDeepEqual' && left === right) {
    return `Expected "actual" not to be loosely deep-equal to:\n\n${shorten(left, isFull ? Infinity : 1024)}`
  }
  const [first, second] = [left, right].map((text) => shorten(text, isFull ? Infinity : 512))
  if (operator === 'deepEqual') {
    return `Expected values to be loosely deep-equal:\n\n${first}\n\nshould loosely deep-equal\n\n${second}`
  }
  if (operator === 'notDeepEqual') {
    return `Expected values not to be loosely deep-equal:\n\n${first}\n\nshould not loosely deep-equal\n\n${second}`
  }
  return `${first} ${operator} ${second}`
}
