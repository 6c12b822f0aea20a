// Functions that write terminal control sequences to a stream.

import { nextTick } from 'cellar:native'
import { invalidValue, typeError } from '../errors'
import { validateFunction } from '../validate'

type Output = { write(text: string, done?: unknown): boolean } | null | undefined

function send(output: Output, sequences: string[], done: unknown): boolean {
  if (done !== undefined) validateFunction(done, 'callback')
  if (output && sequences.length > 0)
    return output.write(sequences.map((sequence) => `\x1b[${sequence}`).join(''), done)
  if (done) nextTick(() => done(null))
  return true
}

export function cursorTo(output: Output, x: unknown, y?: unknown, done?: unknown): boolean {
  if (typeof y === 'function') return cursorTo(output, x, undefined, y)
  if (Number.isNaN(x)) throw invalidValue('x', x)
  if (Number.isNaN(y)) throw invalidValue('y', y)
  if (typeof x === 'number')
    return send(output, [typeof y === 'number' ? `${y + 1};${x + 1}H` : `${x + 1}G`], done)
  if (output && typeof y === 'number') {
    throw typeError('ERR_INVALID_CURSOR_POS', 'Cannot set cursor row without setting its column')
  }
  return send(output, [], done)
}

export function moveCursor(output: Output, dx: number, dy: number, done?: unknown): boolean {
  const step = (distance: number, back: string, forward: string) =>
    distance ? [`${Math.abs(distance)}${distance < 0 ? back : forward}`] : []
  return send(output, [...step(dx, 'D', 'C'), ...step(dy, 'A', 'B')], done)
}

export function clearLine(output: Output, direction: number, done?: unknown): boolean {
  return send(output, [direction < 0 ? '1K' : direction > 0 ? '0K' : '2K'], done)
}

export function clearScreenDown(output: Output, done?: unknown): boolean {
  return send(output, ['0J'], done)
}
