// The drafts that the model has written in a session.
import { useState } from 'react'
import { Code, Diff } from '../kit/Code.tsx'
import { Chevron, Segments, Tag, type Tone } from '../kit/controls.tsx'
import { type Draft, type SessionStatus, useAnswer } from '../route.ts'
import { useStatus } from '../session/status.ts'
import { useFeature } from '../settings/state.ts'
import { Store } from '../store.ts'
import { useText } from '../text/index.ts'

/** The requests whose review the user has closed, to be opened again from the badge. */
export const closedDrafts = new Store<readonly string[]>([])

export function useDrafts(sessionId: string): Draft[] {
  const params = useFeature('userBindingsEnabled') ? { sessionId } : undefined
  return (
    useAnswer('drafts.list', params, { revision: useStatus(sessionId)?.draftsRevision }).data?.drafts ?? []
  )
}

export function usePendingDraft(sessionId: string): SessionStatus['pending'] {
  const pending = useStatus(sessionId)?.pending
  return useFeature('userBindingsEnabled') ? pending : undefined
}

/** What was submitted, read-only. */
export function Submission({ draft: { base, submission } }: { draft: Draft }) {
  const t = useText()
  const [part, setPart] = useState<'source' | 'changes' | 'interface' | 'prompt'>('source')
  if (!submission) return null
  const { entry, report } = submission
  const { includeDeclaration, instructions } = entry.modelContext
  const choices = {
    source: t.source,
    changes: base && t.changes,
    interface: t.panes.interface,
    prompt: t.instructions,
  }
  return (
    <>
      <div className="cl-row cl-wrap">
        <Segments label={t.details} choices={choices} value={part} onChange={setPart} />
        <span className="cl-hint cl-grow cl-draft-names">
          {t.scopes[entry.scope]} · <code>{report.names.join(', ')}</code>
        </span>
      </div>
      {part === 'source' && <Code label={t.source} code={entry.source} />}
      {part === 'changes' && <Diff before={base?.entry.source ?? ''} after={entry.source} />}
      {part === 'interface' && <Code label={t.panes.interface} code={report.declaration} />}
      {part === 'interface' && !includeDeclaration && <p className="cl-hint">{t.interfaceHidden}</p>}
      {part === 'prompt' && entry.purpose && <Code plain label={t.purpose} code={entry.purpose} />}
      {part === 'prompt' &&
        (instructions ? (
          <Code plain label={t.instructions} code={instructions} />
        ) : (
          <p className="cl-hint">{t.noInstructions}</p>
        ))}
    </>
  )
}

const TONES: Partial<Record<Draft['state'], Tone>> = {
  waiting: 'info',
  pending: 'warning',
  'saved-enabled': 'success',
}

export function DraftHistory({ drafts }: { drafts: Draft[] }) {
  const t = useText()
  return (
    <ul className="cl-draft-history" aria-label={t.drafts}>
      {drafts.map((draft) => (
        <PastDraft key={draft.requestId} draft={draft} />
      ))}
    </ul>
  )
}

function PastDraft({ draft }: { draft: Draft }) {
  const t = useText()
  const [open, setOpen] = useState(false)
  const name = (draft.submission ?? draft.base)?.entry.name
  return (
    <li>
      <button type="button" className="cl-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Chevron open={open} />
        {name && <code className="cl-name cl-clip">{name}</code>}
        <span className="cl-grow cl-clip">{!open && draft.request}</span>
        <Tag tone={TONES[draft.state]}>{t.draftStates[draft.state]}</Tag>
      </button>
      {open && (
        <div className="cl-stack">
          <p className="cl-draft-request">
            <span className="cl-hint">{t.time(draft.time)}</span> {draft.request}
          </p>
          <Submission draft={draft} />
        </div>
      )}
    </li>
  )
}
