// CodeMirror as a controlled input, with its problems marked in place and listed below.
import { setDiagnostics } from '@codemirror/lint'
import { Compartment, EditorState, Prec, type Text } from '@codemirror/state'
import { EditorView, keymap, placeholder } from '@codemirror/view'
import { useEffect, useRef, useState } from 'react'
import { useText } from '../text/index.ts'
import { BASICS, DOCUMENT, languageOf, PROMPT } from './extensions.ts'

interface Problem {
  message: string
  /** From 1. Columns count characters. */
  line?: number
  column?: number
}

interface Props {
  label: string
  value: string
  onChange(value: string): void
  /** A file's name or ending. */
  language: string
  hint?: string
  problems?: readonly Problem[]
  /** Commands, by CodeMirror's names of keys. A command that returns `false` lets the key through. */
  keys?: Record<string, () => unknown>
  isPrompt?: boolean
}

const NO_PROBLEMS: Problem[] = []
const options = new Compartment()

/** Give it a new `key` for a new document, or undo would lead back into the old one. */
export function CodeEditor(props: Props) {
  const { label, value, language, hint = '', problems = NO_PROBLEMS, isPrompt } = props
  const t = useText()
  const parent = useRef<HTMLDivElement>(null)
  const latest = useRef(props)
  latest.current = props
  const [view, setView] = useState<EditorView>()

  useEffect(() => {
    const { value: doc, keys = {}, isPrompt } = latest.current
    const commands = Object.keys(keys).map((key) => ({
      key,
      run: () => latest.current.keys?.[key]?.() !== false,
    }))
    const created = new EditorView({
      parent: parent.current ?? undefined,
      doc,
      extensions: [
        Prec.high(keymap.of(commands)),
        BASICS,
        isPrompt ? PROMPT : DOCUMENT,
        // By default a carriage return is taken for a line break, and would be lost.
        doc.includes('\r') ? EditorState.lineSeparator.of('\n') : [],
        options.of([]),
        EditorView.updateListener.of(({ docChanged, state }) => {
          const text = docChanged ? state.sliceDoc() : latest.current.value
          if (text !== latest.current.value) latest.current.onChange(text)
        }),
      ],
    })
    // Escape belongs to the editor, and must not close a dialog around it.
    created.dom.addEventListener('keydown', (event) => event.key === 'Escape' && event.stopPropagation())
    setView(created)
    return () => created.destroy()
  }, [])

  useEffect(() => {
    const effects = options.reconfigure([
      languageOf(language),
      hint ? placeholder(hint) : [],
      EditorView.contentAttributes.of({ 'aria-label': label }),
      EditorState.phrases.of(t.editorPhrases),
    ])
    view?.dispatch({ effects })
  }, [view, language, hint, label, t])

  useEffect(() => {
    if (!view || view.state.sliceDoc() === value) return
    const insert = view.state.toText(value)
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert },
      selection: { anchor: insert.length },
    })
  }, [view, value])

  useEffect(() => {
    if (!view) return
    const marks = problems
      .filter(({ line }) => line !== undefined)
      .map((problem) => {
        const from = offsetOf(view.state.doc, problem)
        const to = view.state.wordAt(from)?.to ?? from
        const lineEnd = view.state.doc.lineAt(from).to
        return {
          from,
          to: Math.min(Math.max(to, from + 1), lineEnd),
          severity: 'error' as const,
          message: problem.message,
        }
      })
    view.dispatch(setDiagnostics(view.state, marks))
  }, [view, problems])

  const jumpTo = (problem: Problem) => {
    view?.dispatch({ selection: { anchor: offsetOf(view.state.doc, problem) }, scrollIntoView: true })
    view?.focus()
  }
  return (
    <div className={isPrompt ? 'cl-editor cl-editor-prompt' : 'cl-editor'}>
      <div ref={parent} className="cl-editor-view" />
      {problems.length > 0 && (
        <ul className="cl-problems" aria-label={t.problems}>
          {problems.map((problem) => (
            <li key={`${problem.line}:${problem.column}:${problem.message}`}>
              <button type="button" onClick={() => jumpTo(problem)}>
                {problem.line !== undefined && <span>{t.position(problem.line, problem.column ?? 1)}</span>}{' '}
                {problem.message}
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}

function offsetOf(doc: Text, { line = 1, column = 1 }: Problem): number {
  const { from, text } = doc.line(Math.max(1, Math.min(line, doc.lines)))
  return from + [...text].slice(0, Math.max(0, column - 1)).join('').length
}
