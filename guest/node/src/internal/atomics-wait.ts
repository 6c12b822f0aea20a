import { kindOf, sleep } from 'cellar:native'
import { unsupported } from './errors'

const longestSleep = 2 ** 31 - 1

/** `Atomics.wait`, which programs use to sleep. No other thread exists to wake it. */
export function wait(array: Int32Array, index: number, value: number | bigint, timeout?: number): string {
  const type: unknown = kindOf(array) === 'TypedArray' && array[Symbol.toStringTag]
  if (type !== 'Int32Array' && type !== 'BigInt64Array') {
    throw new TypeError(`${Object.prototype.toString.call(array)} is not an int32 or BigInt64 typed array.`)
  }
  if (kindOf(array.buffer) !== 'SharedArrayBuffer')
    throw new TypeError(`[object ${type}] is not a shared typed array.`)
  Atomics.load(array, index)
  const wanted = type === 'Int32Array' ? (value as number) | 0 : BigInt.asIntN(64, value as bigint)
  const time = +(timeout as number)
  if (Atomics.load(array, index) !== wanted) return 'not-equal'
  if (!(time <= longestSleep)) throw unsupported('Waiting for another thread with Atomics.wait')
  sleep(Math.max(Math.ceil(time), 0))
  return 'timed-out'
}
