import type { InspectOptions } from 'cellar:native'

/** `util.inspect.defaultOptions`. Unset until a program asks for it, so printing need not pass it. */
export const inspectDefaults: { options?: InspectOptions } = {}

export function withDefaults(options?: InspectOptions): InspectOptions | undefined {
  return inspectDefaults.options ? { ...inspectDefaults.options, ...options } : options
}
