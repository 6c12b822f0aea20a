import type { Json } from './cellar/protocol.ts'

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** A cell's result as lines of its output, for where DSH has no place for the value itself. */
export function shownAsLogs(value: Json | undefined): string[] {
  if (value === undefined) return []
  return [typeof value === 'string' ? value : JSON.stringify(value, null, 2)]
}
