// What a view shows when it is empty, loading or in trouble.
import { IconCheckOutline14, IconWarningOutline16, StateDot } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import { messageOf } from '../../../dsh-plugin/src/errors.ts'
import { useText } from '../text/index.ts'
import { SmallButton, type Tone } from './controls.tsx'

interface NoticeProps {
  tone: Exclude<Tone, 'neutral'>
  children: ReactNode
  /** The server's own words. */
  detail?: string
  actions?: ReactNode
}

export function Notice({ tone, children, detail, actions }: NoticeProps) {
  return (
    <div className="cl-notice" data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      {tone === 'success' && <IconCheckOutline14 />}
      {tone === 'info' && <StateDot state="ongoing" />}
      {(tone === 'error' || tone === 'warning') && <IconWarningOutline16 size={14} />}
      <div className="cl-notice-text">
        {children}
        {detail && <div className="cl-notice-detail">{detail}</div>}
      </div>
      {actions && <div className="cl-row cl-wrap">{actions}</div>}
    </div>
  )
}

export function LoadFailure({ error, retry }: { error: unknown; retry(): void }) {
  const t = useText()
  const actions = <SmallButton onClick={() => retry()}>{t.retry}</SmallButton>
  return (
    <Notice tone="error" detail={messageOf(error)} actions={actions}>
      {t.loadFailed}
    </Notice>
  )
}

export function Loading() {
  const t = useText()
  return (
    <div className="cl-loading" role="status" aria-label={t.loading}>
      <span />
      <span />
      <span />
    </div>
  )
}

export function Empty(props: { icon?: ReactNode; title: string; hint?: string; children?: ReactNode }) {
  return (
    <div className="cl-empty">
      {props.icon && <span className="cl-empty-icon">{props.icon}</span>}
      <strong>{props.title}</strong>
      {props.hint && <p>{props.hint}</p>}
      {props.children}
    </div>
  )
}

interface Action {
  /** Runs the work, and keeps what it throws. */
  attempt(work: () => Promise<unknown>): Promise<void>
  busy: boolean
  failure: ReactNode
  forgetFailure(): void
}

export function useAction(): Action {
  const t = useText()
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string>()
  const attempt = async (work: () => Promise<unknown>) => {
    setBusy(true)
    setError(undefined)
    await work().catch((thrown) => setError(messageOf(thrown)))
    setBusy(false)
  }
  const failure = error !== undefined && (
    <Notice tone="error" detail={error}>
      {t.failed}
    </Notice>
  )
  return { attempt, busy, failure, forgetFailure: () => setError(undefined) }
}
