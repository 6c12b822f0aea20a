// The review of a model's draft, above the message box. Nothing is saved until the user chooses.
import { IconCloseOutline16, IconSparkle16 } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState } from 'react'
import type { SessionProps } from '../dsh.ts'
import { Chevron, IconButton, SmallButton, Tag } from '../kit/controls.tsx'
import { useConfirm } from '../kit/Dialog.tsx'
import { useAction } from '../kit/states.tsx'
import { call, type Draft, refresh } from '../route.ts'
import { useWatchedStatus } from '../session/status.ts'
import { useStore } from '../store.ts'
import { useText } from '../text/index.ts'
import { closedDrafts, Submission, useDrafts } from './drafts.tsx'
import { reasonsOf } from './globals.ts'

export function DraftDock(props: SessionProps) {
  useWatchedStatus(props)
  const closed = useStore(closedDrafts)
  const draft = useDrafts(props.sessionId).find(({ state }) => state === 'pending')
  if (!draft || closed.includes(draft.requestId)) return null
  return <Review key={draft.requestId} sessionId={props.sessionId} draft={draft} />
}

function Review({ sessionId, draft }: { sessionId: string; draft: Draft }) {
  const t = useText()
  const [open, setOpen] = useState(true)
  const [confirm, question] = useConfirm()
  const { attempt, busy, failure } = useAction()
  const { requestId } = draft
  const entry = draft.submission?.entry

  const decide = (work: () => Promise<unknown>) =>
    attempt(() => work().finally(() => Promise.all([refresh('drafts.list'), refresh('session.status')])))
  const save = (enabled: boolean) =>
    decide(async () => {
      let result = await call('drafts.save', { sessionId, requestId, enabled })
      if (!result.saved && result.conflict) {
        if (!(await confirm(t.askOverwriteEntry))) return
        result = await call('drafts.save', { sessionId, requestId, enabled, overwrite: true })
      }
      if (!result.saved) throw new Error(reasonsOf(result.report) || t.saveConflict)
    })

  return (
    <section className="cl cl-draft" aria-label={t.bindingDraft}>
      <header className="cl-row">
        <button type="button" className="cl-row" aria-expanded={open} onClick={() => setOpen(!open)}>
          <IconSparkle16 />
          <code className="cl-clip">{entry?.name}</code>
          <Tag tone="info">{draft.base ? t.revisionDraft : t.bindingDraft}</Tag>
          <span className="cl-hint cl-grow cl-clip">{entry?.purpose}</span>
          <Chevron open={open} />
        </button>
        <IconButton label={t.closeDraft} onClick={() => closedDrafts.set([...closedDrafts.get(), requestId])}>
          <IconCloseOutline16 size={14} />
        </IconButton>
      </header>
      {open && (
        <div className="cl-stack">
          <Submission draft={draft} />
          {failure}
          <div className="cl-row cl-wrap">
            <span className="cl-hint cl-draft-note">{t.draftHint}</span>
            <div className="cl-row cl-wrap cl-push">
              <SmallButton
                variant="ghost"
                disabled={busy}
                onClick={() => decide(() => call('drafts.discard', { sessionId, requestId }))}
              >
                {t.discard}
              </SmallButton>
              <SmallButton disabled={busy} onClick={() => save(false)}>
                {t.saveDisabled}
              </SmallButton>
              <SmallButton variant="primary" disabled={busy} onClick={() => save(true)}>
                {t.saveEnabled}
              </SmallButton>
            </div>
          </div>
        </div>
      )}
      {question}
    </section>
  )
}
