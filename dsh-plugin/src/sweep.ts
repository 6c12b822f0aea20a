// At start-up, deletes the REPLs that no session will come back to. DSH has no event for a deletion.
//
// Only those with a record are looked at. A REPL that was made by hand, or by a profile that keeps its
// sessions elsewhere, would otherwise pass for one whose session is gone.
import { messageOf } from './errors.ts'
import type { Surroundings } from './repl.ts'

export type ListSessions = () => Promise<{ id: string; isSubagent: boolean }[]>

export async function sweep(around: Surroundings, listSessions: ListSessions): Promise<void> {
  const { client, records, warn } = around
  const complain = (error: unknown) =>
    warn(`could not remove the REPLs of ended sessions: ${messageOf(error)}`)
  for (const session of (await abandoned(around, listSessions).catch(complain)) ?? []) {
    await client
      .request('delete', { session })
      .then(() => records.remove(session))
      .catch(complain)
  }
}

async function abandoned({ records }: Surroundings, listSessions: ListSessions): Promise<string[]> {
  const claimed = await records.ids()
  const sessions = new Map(claimed.length > 0 ? (await listSessions()).map((each) => [each.id, each]) : [])
  // A sessions folder that was moved or is not mounted looks like this.
  if (sessions.size === 0) return []
  const isOver = (id: string) => {
    const session = sessions.get(id)
    return !session || (session.isSubagent && hasEnded(records.get(id).endsWithProcess))
  }
  // A session that began since this process did may not be in the list yet.
  return claimed.filter((id) => isOver(id) && records.writtenAt(id) < performance.timeOrigin)
}

function hasEnded(pid: number | undefined): boolean {
  if (pid === undefined) return false
  try {
    process.kill(pid, 0)
    // In a container, DSH has the same number each time.
    return pid === process.pid
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'
  }
}
