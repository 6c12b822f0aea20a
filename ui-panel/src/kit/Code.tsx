// Source that is only read: highlighted by the editor's parser, and never turned into HTML.
import { typescriptLanguage } from '@codemirror/lang-javascript'
import { IconCheckOutline14, IconCopyOutline16, writeClipboard } from '@deepseek-ai/dsh-client-ui-primitives'
import { highlightCode } from '@lezer/highlight'
import { structuredPatch } from 'diff'
import { memo, type ReactNode, useMemo, useState } from 'react'
import { HIGHLIGHTER } from '../editor/highlight.ts'
import { useText } from '../text/index.ts'
import { IconButton } from './controls.tsx'

/** What is past this stays plain, so that a huge cell does not stall the page. */
const HIGHLIGHTED_CHARS = 30_000

export const Highlighted = memo(({ code }: { code: string }) => {
  const head = code.slice(0, HIGHLIGHTED_CHARS)
  const parts: ReactNode[] = []
  const put = (text: string, className = '') =>
    parts.push(
      className ? (
        <span key={parts.length} className={className}>
          {text}
        </span>
      ) : (
        text
      ),
    )
  highlightCode(head, typescriptLanguage.parser.parse(head), HIGHLIGHTER, put, () => put('\n'))
  return (
    <code>
      {parts}
      {code.slice(HIGHLIGHTED_CHARS)}
    </code>
  )
})

/** A box of text that can be copied. It is TypeScript unless it is `plain`. */
export function Code({ code, label, plain }: { code: string; label: string; plain?: boolean }) {
  const t = useText()
  const [copied, setCopied] = useState(false)
  return (
    <figure className="cl-code" aria-label={label} onPointerLeave={() => setCopied(false)}>
      <pre>{plain ? code : <Highlighted code={code.trimEnd()} />}</pre>
      <IconButton label={copied ? t.copied : t.copy} onClick={() => writeClipboard(code).then(setCopied)}>
        {copied ? <IconCheckOutline14 /> : <IconCopyOutline16 size={14} />}
      </IconButton>
    </figure>
  )
}

const DIFF_PATIENCE_MS = 200

/** DSH's own diff block has no context lines, and its labels are always Chinese. */
export function Diff({ before, after }: { before: string; after: string }) {
  const t = useText()
  const lines = useMemo(() => {
    const options = { context: 2, timeout: DIFF_PATIENCE_MS }
    const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', options)
    const whole = (sign: string, text: string) => text.split('\n').map((line) => sign + line)
    return patch
      ? patch.hunks.flatMap((hunk, index) => (index > 0 ? [' ⋯', ...hunk.lines] : hunk.lines))
      : [...whole('-', before), ...whole('+', after)]
  }, [before, after])
  return (
    <figure className="cl-code cl-diff" aria-label={t.changes}>
      <pre>
        {lines.length === 0 && <span>{t.noChanges}</span>}
        {lines.map((line, index) => {
          const Line = line[0] === '+' ? 'ins' : line[0] === '-' ? 'del' : 'span'
          // biome-ignore lint/suspicious/noArrayIndexKey: lines have no identity, and never move
          return <Line key={index}>{line.slice(1) || ' '}</Line>
        })}
      </pre>
    </figure>
  )
}
