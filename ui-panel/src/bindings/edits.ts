// The workbench's unsaved changes. Each entry keeps its own, so moving between entries loses nothing.
import type { Entry, EntryInput, StoredEntry } from '../route.ts'
import { Store } from '../store.ts'

/** What the form edits. */
export type Fields = Omit<Entry, 'id' | 'enabled' | 'folder'>

export interface Edit {
  fields: Fields
  /** What the edit began from. A new entry has none. */
  base?: StoredEntry
}

/** Stands for the id of the entry that has not been saved yet. */
export const NEW = ''

export const BLANK: Fields = {
  name: '',
  scope: 'namespace',
  symbols: [],
  purpose: '',
  source: '',
  modelContext: { includeDeclaration: true, instructions: '' },
}

export const selectedId = new Store<string | undefined>(undefined)
export const edits = new Store<ReadonlyMap<string, Edit>>(new Map())

export function hasUnsavedEntries(): boolean {
  return edits.get().size > 0
}

export function fieldsOf({ name, scope, symbols, purpose, source, modelContext }: Fields): Fields {
  const { includeDeclaration, instructions } = modelContext
  return { name, scope, symbols, purpose, source, modelContext: { includeDeclaration, instructions } }
}

export function sameFields(one: Fields, other: Fields): boolean {
  return JSON.stringify(fieldsOf(one)) === JSON.stringify(fieldsOf(other))
}

/** An edit that changes nothing is dropped. */
export function setEdit(id: string, edit: Edit | undefined): void {
  const next = new Map(edits.get())
  if (edit && !sameFields(edit.fields, edit.base?.entry ?? BLANK)) next.set(id, edit)
  else next.delete(id)
  edits.set(next)
}

export function inputOf(id: string, fields: Fields, enabled: boolean): EntryInput {
  return { ...(id !== NEW && { id }), ...fields, enabled }
}

/** `text-tools.ts` gives `textTools`. */
export function nameFromFile(fileName: string): string {
  const words = fileName.replace(/\.[^.]*$/, '').match(/[\p{ID_Continue}$]+/gu) ?? []
  const name = words
    .map((word, index) => (index ? word.replace(/^./, (first) => first.toUpperCase()) : word))
    .join('')
  return /^[\p{ID_Start}$_]/u.test(name) ? name : `_${name}`
}
