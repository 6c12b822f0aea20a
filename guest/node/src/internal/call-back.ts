import { onNextTurn } from './timers'
import { validateFunction } from './validate'

/** The work is done at once, and its outcome is handed over on a later turn. */
export function callBack(callback: unknown, work: () => unknown): void {
  validateFunction(callback, 'callback')
  let outcome: unknown[]
  try {
    outcome = [null, work()]
  } catch (error) {
    outcome = [error]
  }
  onNextTurn(() => callback(...outcome))
}
