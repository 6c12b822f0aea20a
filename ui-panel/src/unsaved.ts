import { hasUnsavedEntries } from './bindings/edits.ts'
import { hasUnsavedFile } from './files/buffer.ts'

/** Unsaved text outlives its view, so only leaving the page can lose it. The browser asks first. */
export function guardUnsavedText(event: BeforeUnloadEvent): void {
  if (hasUnsavedFile() || hasUnsavedEntries()) event.preventDefault()
}
