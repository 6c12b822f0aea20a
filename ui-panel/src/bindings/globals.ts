// The stored global bindings.
import { useEffect, useState } from 'react'
import { call, type EntryInput, type Report, refresh, useAnswer } from '../route.ts'
import { useStatus } from '../session/status.ts'

const CHECK_DELAY_MS = 300

export function useGlobals(sessionId: string | undefined, isWanted = true) {
  return useAnswer('globals.list', isWanted ? {} : undefined, {
    revision: useStatus(sessionId)?.globalsRevision,
  })
}

export function reasonsOf({ errors }: Report): string {
  return errors.map(({ message }) => message).join('\n')
}

/** Throws the reasons if the entry cannot be enabled. */
export async function setEnabled(id: string, enabled: boolean): Promise<void> {
  const result = await call('globals.enable', { id, enabled }).finally(() => refresh('globals.list'))
  if (!result.saved) throw new Error(reasonsOf(result.report))
}

/** The report on an entry, which follows it as it is typed. */
export function useCheck(entry: EntryInput | undefined): { report?: Report; error?: unknown } {
  const [checked, setChecked] = useState<{ report?: Report; error?: unknown }>({})
  const json = JSON.stringify(entry)
  useEffect(() => {
    if (json === undefined) return setChecked({})
    const outdated = new AbortController()
    const timer = setTimeout(async () => {
      const next = await call('globals.check', { entry: JSON.parse(json) }, { signal: outdated.signal }).then(
        (report) => ({ report }),
        (error: unknown) => ({ error }),
      )
      if (!outdated.signal.aborted) setChecked(next)
    }, CHECK_DELAY_MS)
    return () => {
      clearTimeout(timer)
      outdated.abort()
    }
  }, [json])
  return checked
}
