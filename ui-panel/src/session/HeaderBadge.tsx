// The badge in the session's header, which opens the variables over any view.
import { useAnchoredPosition, useDismissOnOutsidePointer } from '@deepseek-ai/dsh-client-ui-primitives'
import { useRef, useState } from 'react'
import { type SessionProps, useHasRepl } from '../dsh.ts'
import { useText } from '../text/index.ts'
import { Variables } from './Variables.tsx'

export function HeaderBadge(props: SessionProps) {
  const t = useText()
  const root = useRef<HTMLDivElement>(null)
  const anchorRef = useRef<HTMLButtonElement>(null)
  const panelRef = useRef<HTMLDivElement>(null)
  const [open, setOpen] = useState(false)
  const position = useAnchoredPosition({ open, anchorRef, panelRef, gap: 8, margin: 12 })
  useDismissOnOutsidePointer(root, open, setOpen)
  if (!useHasRepl(props)) return null
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears Escape from the button and from the list
    <div
      ref={root}
      className="cl cl-badge"
      onKeyDown={(event) => {
        if (event.key !== 'Escape') return
        setOpen(false)
        anchorRef.current?.focus()
      }}
    >
      <button
        ref={anchorRef}
        type="button"
        title={t.showVariables}
        aria-haspopup="dialog"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        Cellar
      </button>
      {open && (
        <div
          ref={panelRef}
          className="cl-popover"
          role="dialog"
          aria-label={t.showVariables}
          style={position ?? { visibility: 'hidden' }}
        >
          <Variables key={props.sessionId} sessionId={props.sessionId} />
        </div>
      )}
    </div>
  )
}
