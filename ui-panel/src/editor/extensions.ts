// How CodeMirror behaves and looks in the panel.
import { autocompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete'
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands'
import { javascript } from '@codemirror/lang-javascript'
import { json } from '@codemirror/lang-json'
import { yaml } from '@codemirror/lang-yaml'
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language'
import { lintGutter } from '@codemirror/lint'
import { search, searchKeymap } from '@codemirror/search'
import type { Extension } from '@codemirror/state'
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view'
import { HIGHLIGHTER } from './highlight.ts'

/** `name` is a file's name, or just its ending. */
export function languageOf(name: string): Extension {
  const ending = name.slice(name.lastIndexOf('.') + 1).toLowerCase()
  if (/^[cm]?[jt]sx?$/.test(ending)) {
    const typescript = ending.includes('t')
    return javascript({ typescript, jsx: !typescript || ending.endsWith('x') })
  }
  if (/^jsonc?$/.test(ending)) return json()
  return /^ya?ml$/.test(ending) ? yaml() : []
}

const THEME = EditorView.theme({
  '&': { flex: '1', minWidth: '0', minHeight: '0' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: 'var(--cl-mono)', fontVariantLigatures: 'none' },
  '.cm-content': { padding: '8px 0', caretColor: 'var(--cl-text)' },
  '.cm-content:focus-visible': { outline: 'none' },
  '.cm-line': { padding: '0 12px' },
  '.cm-placeholder': { color: 'var(--dsw-alias-label-caption)' },
  '.cm-gutters': { border: 'none', background: 'var(--cl-well)', color: 'var(--dsw-alias-label-caption)' },
  '.cm-gutter-lint': { width: '16px' },
  '.cm-gutter-lint .cm-gutterElement': { padding: '7px 0 0 8px' },
  '.cm-lint-marker-error': {
    content: 'normal',
    width: '6px',
    height: '6px',
    borderRadius: '50%',
    background: 'var(--cl-error)',
  },
  '.cm-lintRange-error': { backgroundColor: 'color-mix(in srgb, var(--cl-error) 14%, transparent)' },
  '.cm-diagnostic-error': { borderLeft: '3px solid var(--cl-error)', font: 'var(--dsw-font-xxs-12)' },
  '.cm-tooltip': {
    overflow: 'hidden',
    border: '1px solid var(--cl-line)',
    borderRadius: '8px',
    background: 'var(--dsw-specific-menu)',
    boxShadow: 'var(--dsw-shadow-lv2)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { font: 'var(--cl-mono)' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--cl-hover)', color: 'inherit' },
  '.cm-panels': { borderColor: 'var(--cl-line)', background: 'none', color: 'inherit' },
  '.cm-textfield, .cm-button': {
    border: '1px solid var(--cl-line)',
    borderRadius: '6px',
    background: 'none',
    color: 'inherit',
    font: 'var(--dsw-font-xxs-12)',
  },
})

export const BASICS: Extension = [
  THEME,
  history(),
  highlightSpecialChars(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ icons: false }),
  syntaxHighlighting(HIGHLIGHTER),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
]

/** For a whole file. Tab indents, and Escape and then Tab leaves. */
export const DOCUMENT: Extension = [
  lintGutter(),
  lineNumbers(),
  search({ top: true }),
  keymap.of([...searchKeymap, indentWithTab]),
]

/** For a line or two. */
export const PROMPT: Extension = EditorView.lineWrapping
