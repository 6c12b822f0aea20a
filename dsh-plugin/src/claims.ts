// Which stored REPLs belong to this DSH profile, so that they can go when their sessions have.
//
// A claim is an empty file. Without claims, a REPL made by hand, or by a profile that keeps its
// sessions elsewhere, would look like one whose session is gone.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'

export class Claims {
  readonly #folder: string

  constructor(folder: string) {
    this.#folder = folder
  }

  add(id: string): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    writeFileSync(this.#fileOf(id), '')
  }

  /** Calls `remove` for each claimed session that `listSessions` does not have. */
  async sweep(listSessions: () => Promise<string[]>, remove: (id: string) => Promise<void>): Promise<void> {
    if (!existsSync(this.#folder)) return
    const claimed = (await readdir(this.#folder)).map(decodeURIComponent)
    const sessions = new Set(await listSessions())
    // A sessions folder that was moved or is not mounted looks like this.
    if (sessions.size === 0) return
    for (const id of claimed.filter((id) => !sessions.has(id))) {
      // A session that began since this process did may not be in the list yet.
      const claim = await stat(this.#fileOf(id)).catch(() => undefined)
      if (!claim || claim.mtimeMs >= performance.timeOrigin) continue
      await remove(id)
      await rm(this.#fileOf(id), { force: true })
    }
  }

  #fileOf(id: string): string {
    return join(this.#folder, encodeURIComponent(id))
  }
}
