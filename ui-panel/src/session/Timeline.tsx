// The cells that led to the present state, newest first, and the ways back.
import { IconCloseFill14, IconPlusOutline16, Input, StateDot } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState } from 'react'
import { Highlighted } from '../kit/Code.tsx'
import { IconButton, ShowMore, SmallButton, Tag } from '../kit/controls.tsx'
import { type Question, useConfirm } from '../kit/Dialog.tsx'
import { FlagIcon, UndoIcon } from '../kit/icons.tsx'
import { Empty, LoadFailure, Loading, useAction } from '../kit/states.tsx'
import { Busy, call, type History, refresh, useAnswer } from '../route.ts'
import { useText } from '../text/index.ts'
import { useStatus } from './status.ts'

const CELLS_AT_A_TIME = 20

export function useHistory(sessionId: string) {
  const revision = useStatus(sessionId)?.revision
  return useAnswer('repl.history', { sessionId }, { revision, revalidateOnFocus: false })
}

export function Timeline({
  sessionId,
  history,
}: {
  sessionId: string
  history: ReturnType<typeof useHistory>
}) {
  const t = useText()
  const status = useStatus(sessionId)
  const [confirm, question] = useConfirm()
  const { attempt, busy, failure } = useAction()
  const [shown, setShown] = useState(CELLS_AT_A_TIME)
  const [isNaming, setNaming] = useState(false)
  const { data, error, isValidating, mutate } = history
  const cells = data?.cells.toReversed() ?? []
  // While the list is being fetched, or could not be, it may not be the one that an action would apply to.
  const locked = busy || isValidating || error !== undefined || !status || status.running

  const change = async (asked: Question | undefined, work: () => Promise<unknown>) => {
    if (asked && !(await confirm(asked))) return
    await attempt(() => work().finally(() => refresh('session.status')))
  }
  // The revision is the one that the user saw: a cell that ran since makes the server refuse.
  const undo = (number: number) => {
    const revision = status?.revision
    void change(t.askUndo(number), () => call('repl.undo', { sessionId, cells: number, revision }))
  }
  const checkpoint = (action: 'save' | 'restore' | 'delete', name: string, asked?: Question) =>
    change(asked, async () => {
      await call('repl.checkpoint', { sessionId, action, name })
      setNaming(false)
    })
  const save = (name: string) =>
    checkpoint('save', name, data?.checkpoints.includes(name) ? t.askMove(name) : undefined)

  return (
    <section className="cl-panel cl-timeline" aria-label={t.timeline}>
      <header className="cl-row">
        <h3 className="cl-grow">{t.timeline}</h3>
        {cells.length > 0 && (
          <>
            <SmallButton
              variant="ghost"
              icon={<IconPlusOutline16 size={14} />}
              aria-expanded={isNaming}
              disabled={locked}
              onClick={() => setNaming(!isNaming)}
            >
              {t.checkpoint}
            </SmallButton>
            <SmallButton icon={<UndoIcon />} disabled={locked} onClick={() => undo(1)}>
              {t.undo}
            </SmallButton>
          </>
        )}
      </header>
      {isNaming && <CheckpointForm disabled={locked} onSave={save} onCancel={() => setNaming(false)} />}
      {failure}
      {error !== undefined && !(error instanceof Busy) && <LoadFailure error={error} retry={mutate} />}
      {!data && !error && <Loading />}
      {!data && error instanceof Busy && <Empty title={t.waitingForCell} />}
      {data && data.checkpoints.length > 0 && (
        <ul className="cl-row cl-wrap cl-checkpoints" aria-label={t.checkpoints}>
          {data.checkpoints.map((name) => (
            <li key={name}>
              <button
                type="button"
                aria-label={t.restoreNamed(name)}
                title={t.restoreNamed(name)}
                disabled={locked}
                onClick={() => checkpoint('restore', name, t.askRestore(name))}
              >
                <FlagIcon />
                <span className="cl-clip">{name}</span>
              </button>
              <button
                type="button"
                aria-label={t.deleteNamed(name)}
                disabled={locked}
                onClick={() => checkpoint('delete', name, t.askDeleteCheckpoint(name))}
              >
                <IconCloseFill14 size={12} />
              </button>
            </li>
          ))}
        </ul>
      )}
      {data && cells.length === 0 && <Empty title={t.noCells} hint={t.noCellsHint} />}
      {cells.length > 0 && (
        <div className="cl-scroll">
          <ol>
            {cells.slice(0, shown).map((cell, later) => (
              <Cell
                key={cell.number}
                cell={cell}
                locked={locked}
                onReturn={later === 0 ? undefined : () => undo(later)}
              />
            ))}
          </ol>
          <ShowMore shown={shown} total={cells.length} onShow={setShown} />
        </div>
      )}
      {question}
    </section>
  )
}

function Cell({
  cell,
  locked,
  onReturn,
}: {
  cell: History['cells'][number]
  locked: boolean
  onReturn?: () => void
}) {
  const t = useText()
  const [open, setOpen] = useState(false)
  return (
    <li className="cl-cell" aria-label={t.cell(cell.number)}>
      <div className="cl-row cl-wrap">
        <StateDot state={cell.ok ? 'done' : 'error'} />
        <strong>{t.cell(cell.number)}</strong>
        <span className="cl-hint">{t.time(cell.time)}</span>
        {!cell.ok && <Tag tone="error">{t.statuses.failed}</Tag>}
        {cell.checkpoints.map((name) => (
          <Tag key={name} tone="info">
            <FlagIcon />
            <span className="cl-clip">{name}</span>
          </Tag>
        ))}
        {onReturn && (
          <IconButton label={t.backToCell(cell.number)} disabled={locked} onClick={onReturn}>
            <UndoIcon />
          </IconButton>
        )}
      </div>
      <button type="button" className="cl-cell-source" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Highlighted code={cell.source.trim()} />
      </button>
    </li>
  )
}

function CheckpointForm(props: { disabled: boolean; onSave(name: string): void; onCancel(): void }) {
  const t = useText()
  const [name, setName] = useState('')
  return (
    <form
      className="cl-row cl-filters"
      onKeyDown={(event) => event.key === 'Escape' && props.onCancel()}
      onSubmit={(event) => {
        event.preventDefault()
        props.onSave(name.trim())
      }}
    >
      <Input
        autoFocus
        className="cl-input cl-grow"
        aria-label={t.checkpointName}
        placeholder={t.checkpointName}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <SmallButton type="submit" variant="primary" disabled={props.disabled || !name.trim()}>
        {t.save}
      </SmallButton>
    </form>
  )
}
