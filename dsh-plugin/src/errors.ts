export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** What was asked for is well formed, but does not fit the present state. */
export class Conflict extends Error {}

/** What was asked for is wrong in itself. */
export class BadInput extends Error {}

/** For a problem that would otherwise be reported at every step. */
export function onceEach(warn: (message: string) => void): (message: string) => void {
  const said = new Set<string>()
  return (message) => {
    if (!said.has(message)) warn(message)
    said.add(message)
  }
}
