// A call of `run_code` or `edit_run_code` in the chat.
import {
  DisclosureRow,
  IconCodeOutline16,
  IconEditOutline16,
  IconInspectOutline12,
  StateDot,
  Tooltip,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { useMemo, useState } from 'react'
import { recordOf, type ToolCardProps } from '../dsh.ts'
import { Code, Diff } from '../kit/Code.tsx'
import { SmallButton, Tag } from '../kit/controls.tsx'
import { useAnswer } from '../route.ts'
import { useStatus } from '../session/status.ts'
import { useFeature } from '../settings/state.ts'
import { useText } from '../text/index.ts'
import { duration } from '../text/numbers.ts'
import { type CellCall, readCall } from './call.ts'

const DOTS = { running: 'ongoing', failed: 'error', stopped: 'warning', rejected: 'warning' } as const
const TONES = { running: 'info', failed: 'error', stopped: 'warning', rejected: 'warning' } as const
const HOVER_LINES = 8

export function ToolCard({ sessionId, callId, toolName, block, inspect }: ToolCardProps) {
  const t = useText()
  const [open, setOpen] = useState(false)
  const cell = useMemo(() => readCall(recordOf(block)), [block])
  const previews = useFeature('toolHoverPreviewEnabled')
  const marks = new Set<keyof typeof t.marks>(useStatus(sessionId)?.marks[callId])
  if (cell.before !== undefined) marks.add('edited')
  if (cell.isRolledBack) marks.add('rolledBack')
  const editsInCell = open && marks.has('edited') && toolName === 'run_code'
  const { data } = useAnswer('session.edit', editsInCell ? { sessionId, callId } : undefined, {
    revalidateOnFocus: false,
  })
  const { status } = cell
  const Icon = toolName === 'run_code' ? IconCodeOutline16 : IconEditOutline16

  const summary = (
    <>
      <Tooltip
        label={() => hoverText(cell)}
        side="bottom"
        delayMs={500}
        maxWidth={Math.min(560, window.innerWidth - 24)}
        disabled={open || !previews || !cell.source}
      >
        <span className="cl-card-summary cl-clip">{(!open && cell.error) || cell.summary}</span>
      </Tooltip>
      {status !== 'done' && <Tag tone={TONES[status]}>{t.statuses[status]}</Tag>}
      {[...marks].map((mark) => (
        <Tag key={mark} title={t.marks[mark]?.[1]}>
          {t.marks[mark]?.[0]}
        </Tag>
      ))}
    </>
  )
  return (
    <div className="cl cl-card" data-status={status}>
      <DisclosureRow
        icon={status === 'done' ? <Icon size={14} /> : <StateDot state={DOTS[status]} />}
        title={toolName === 'run_code' ? t.runCell : t.editCell}
        open={open}
        expandable
        expandOnRowClick
        keepContentWhenOpen
        onToggle={() => setOpen(!open)}
        collapsedContent={summary}
      >
        <div className="cl-card-body">
          {cell.before !== undefined && <Diff before={cell.before} after={cell.source ?? ''} />}
          {cell.source === undefined ? (
            <Code label={t.request} code={cell.request} />
          ) : (
            <Code label={t.source} code={cell.source} />
          )}
          {data?.edit && <Diff {...data.edit} />}
          {cell.output && <Code plain label={t.result} code={cell.output} />}
        </div>
        <div className="cl-row cl-hint cl-card-foot">
          {t.statuses[status]}
          {cell.elapsedMs !== undefined && ` · ${duration(cell.elapsedMs)}`}
          {inspect && (
            <SmallButton
              variant="ghost"
              className="cl-push"
              icon={<IconInspectOutline12 />}
              onClick={inspect}
            >
              {t.inspectCall}
            </SmallButton>
          )}
        </div>
      </DisclosureRow>
    </div>
  )
}

function hoverText({ source = '', output }: CellCall): string {
  const head = (text: string) => {
    const start = text.trim().split('\n', HOVER_LINES).join('\n').slice(0, 600)
    return start.length < text.trim().length ? `${start} …` : start
  }
  return output ? `${head(source)}\n\n→ ${head(output)}` : head(source)
}
