// The plugin's guarded route, which is all that the panel talks to.
import { useEffect, useRef } from 'react'
import useSWR, { mutate, type SWRConfiguration, type SWRResponse } from 'swr'
import type { Op, Params, Reply, Result, Route } from '../../dsh-plugin/src/api.ts'

export type * from '../../dsh-plugin/src/api.ts'

const ROUTE: Route = '/dsh-cellar/api'
const RETRY_MS = 3000

export async function call<O extends Op>(op: O, params: Params<O>, init?: RequestInit): Promise<Result<O>> {
  const response = await fetch(ROUTE, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ op, ...params }),
    ...init,
  })
  const reply: Reply<O> = await response
    .json()
    .catch(() => ({ ok: false, error: `${ROUTE} answered with status ${response.status}` }))
  if (!reply.ok) throw new Error(reply.error)
  return reply
}

/** A computing cell holds up the answer. As an error, it leaves the last answer on show. */
export class Busy extends Error {}

type Answer<O extends Op> = Exclude<Result<O>, { busy: true }>

interface Options<O extends Op> extends SWRConfiguration<Answer<O>> {
  /** The question is asked again whenever this takes a new value. */
  revision?: string
}

/** The answer to a question that changes nothing, shared by all who ask it. `params` of `undefined` ask nothing. */
export function useAnswer<O extends Op>(
  op: O,
  params: Params<O> | undefined,
  { revision, ...options }: Options<O> = {},
): SWRResponse<Answer<O>, unknown> {
  const response = useSWR<Answer<O>, unknown>(
    params && [op, params],
    async ([, asked]: [O, Params<O>]) => {
      const result = await call(op, asked)
      if ('busy' in result && result.busy) throw new Busy()
      return result as Answer<O>
    },
    {
      dedupingInterval: 0,
      onErrorRetry: (_error, _key, _options, retry) => void setTimeout(retry, RETRY_MS),
      ...options,
    },
  )
  const seen = useRef(revision)
  const askAgain = response.mutate
  useEffect(() => {
    if (revision === undefined || revision === seen.current) return
    seen.current = revision
    void askAgain()
  }, [revision, askAgain])
  return response
}

/** Asks the questions of this kind again, for the views that show them. */
export async function refresh(op: Op): Promise<void> {
  await mutate((key) => Array.isArray(key) && key[0] === op)
}
