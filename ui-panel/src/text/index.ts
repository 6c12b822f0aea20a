// The panel's words, in the language that DSH shows.
import { Store, useStore } from '../store.ts'
import { en, type Text } from './en.ts'
import { zh } from './zh.ts'

export type { Text }

const text = new Store<Text>(en)

export function setLanguage(locale: string): void {
  text.set(locale.startsWith('zh') ? zh : en)
}

export function useText(): Text {
  return useStore(text)
}
