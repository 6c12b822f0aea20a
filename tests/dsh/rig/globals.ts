// Global bindings for tests, saved and removed as the workbench does it.
import assert from 'node:assert/strict'
import type { EntryInput, StoredEntry } from '../../../dsh-plugin/src/api.ts'
import { type Script, textOf } from './model.ts'
import type { Web } from './web.ts'

/** A module with state of its own, which shows whether it was loaded again. */
export const COUNTER = {
  name: 'counter',
  source: 'let count = 0\n/** Counts its calls. */\nexport function next(): number { return ++count }',
}

/** Saves an entry, enabled unless it says otherwise, in place of any that has its id or name. */
export async function save(web: Web, entry: EntryInput): Promise<StoredEntry> {
  const id = entry.id ?? entry.name
  const { entries } = await web.op('globals.list', {})
  const version = entries.find((stored) => stored.entry.id === id)?.version
  const result = await web.op('globals.save', { entry: { id, enabled: true, ...entry }, version })
  assert.ok(result.saved, JSON.stringify(result))
  return result
}

export async function savedIds(web: Web): Promise<string[]> {
  return (await web.op('globals.list', {})).entries.map(({ entry }) => entry.id)
}

export async function removeAll(web: Web): Promise<void> {
  for (const id of await savedIds(web)) await web.op('globals.remove', { id })
}

/** Every message about global bindings in the model's last request, from the session's start. */
export function briefings({ requests }: Script): string[] {
  const texts = (requests.at(-1)?.messages ?? []).filter(({ role }) => role === 'user').map(textOf)
  return texts.filter((text) => /global bindings/.test(text))
}
