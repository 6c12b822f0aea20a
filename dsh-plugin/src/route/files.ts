// The file editor's steps, as operations of the route.
import { realpath } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import type { CellarClient } from '../cellar/client.ts'
import { EDITOR_STEPS, type EditorStep, type Place } from '../cellar/protocol.ts'
import { STEP_FIELD_NAMES } from '../editor.ts'
import { forCellar, optional, sessionId, stringUpTo } from './fields.ts'
import { HttpError } from './http.ts'

const REPLY_KEYS: Record<EditorStep, string> = {
  read: 'file',
  validate: 'validation',
  write: 'write',
  patch: 'patch',
  revert: 'reverted',
}

const FIELDS = {
  ...Object.fromEntries([...STEP_FIELD_NAMES, 'version'].map((field) => [field, forCellar])),
  sessionId: optional(sessionId),
  path: stringUpTo(4096),
}

interface Host {
  client: CellarClient
  placeOf(sessionId: string | undefined): Promise<Place>
}

export function editorHandlers({ client, placeOf }: Host): object {
  const handlerOf = (step: EditorStep) => ({
    fields: FIELDS,
    async run({ sessionId, ...fields }: { sessionId?: string; path: string }) {
      const place = await placeOf(sessionId)
      const path = await confined(fields.path, place)
      return { [REPLY_KEYS[step]]: await client.request('code', { ...fields, ...place, step, path }) }
    },
  })
  return Object.fromEntries(EDITOR_STEPS.map((step) => [`code.${step}`, handlerOf(step)]))
}

/** No access mode limits reading, but a URL should not serve every file, such as DSH's credentials. */
async function confined(path: string, { cwd = '.', access }: Place): Promise<string> {
  if (access === 'danger-full-access') return path
  const absolute = resolve(cwd, path)
  const way = relative(await realStart(resolve(cwd)), await realStart(absolute))
  if (isAbsolute(way) || way.split(sep)[0] === '..') {
    throw new HttpError(403, `${path} is outside the workspace, which only full access may leave`)
  }
  return absolute
}

/** `path`, with the part of it that exists made real. */
function realStart(path: string): Promise<string> {
  const folder = dirname(path)
  return realpath(path).catch(async () =>
    folder === path ? path : join(await realStart(folder), basename(path)),
  )
}
