// One page of a value, as a tree or a table. An entry that is opened asks for a page of its own.
import { IconChevronLeftOutline14, IconChevronRightOutline14 } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import { Chevron, IconButton, Segments } from '../kit/controls.tsx'
import { LoadFailure, Loading, Notice } from '../kit/states.tsx'
import { Busy, type Page, useAnswer } from '../route.ts'
import { useText } from '../text/index.ts'
import { count } from '../text/numbers.ts'
import { Preview } from './Preview.tsx'
import { useRevisionAtRest } from './status.ts'

const PAGE_SIZE = 25

interface Place {
  sessionId: string
  name: string
  path: number[]
}

interface EntryProps {
  entry: Page['entries'][number]
  place: Place
}

export function Value(place: Place) {
  const t = useText()
  const [offset, setOffset] = useState(0)
  const [layout, setLayout] = useState<'table' | 'tree'>('table')
  const revision = useRevisionAtRest(place.sessionId)
  const {
    data: page,
    error,
    mutate,
  } = useAnswer(
    'repl.inspect',
    { ...place, offset, limit: PAGE_SIZE },
    { revision, keepPreviousData: true, revalidateOnFocus: false },
  )
  // The entries on show are those of the last page that came, until the next one does.
  const [shown, setShown] = useState({ page, offset })
  if (shown.page !== page) setShown({ page, offset })
  if (page && offset > 0 && offset >= page.total) setOffset(0)

  if (error && !(error instanceof Busy)) return <LoadFailure error={error} retry={mutate} />
  const waiting = error !== undefined && <Notice tone="info">{t.waitingForCell}</Notice>
  if (!page) return waiting || <Loading />
  if (page.total === 0) return <Preview text={page.preview} className="cl-whole" />

  const entries = (Row: (props: EntryProps) => ReactNode) =>
    page.entries.map((entry, index) => {
      const position = shown.offset + index
      return (
        <Row
          key={`${position} ${entry.key}`}
          entry={entry}
          place={{ ...place, path: [...place.path, position] }}
        />
      )
    })
  const isPaged = page.total > PAGE_SIZE
  return (
    <div className="cl-value">
      {(isPaged || page.columns || place.path.length === 0) && (
        <div className="cl-row cl-wrap">
          <span className="cl-hint cl-clip">{t.typeAndSize(page.type, page.total)}</span>
          <span className="cl-push" />
          {isPaged && <Pager offset={offset} total={page.total} onChange={setOffset} />}
          {page.columns && (
            <Segments kind="radio" label={t.layout} choices={t.layouts} value={layout} onChange={setLayout} />
          )}
        </div>
      )}
      {waiting}
      {page.columns && layout === 'table' ? (
        <div className="cl-table">
          <table>
            <thead>
              <tr>
                <th>#</th>
                {page.columns.map((column) => (
                  <th key={column} title={column}>
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>{entries(TableRow)}</tbody>
          </table>
        </div>
      ) : (
        <ul>{entries(TreeRow)}</ul>
      )}
    </div>
  )
}

function Pager({
  offset,
  total,
  onChange,
}: {
  offset: number
  total: number
  onChange(offset: number): void
}) {
  const t = useText()
  const [typed, setTyped] = useState<string>()
  const pages = Math.ceil(total / PAGE_SIZE)
  const page = offset / PAGE_SIZE + 1
  const turnTo = (wanted: number) => {
    setTyped(undefined)
    if (Number.isInteger(wanted)) onChange((Math.min(Math.max(wanted, 1), pages) - 1) * PAGE_SIZE)
  }
  const turnToTyped = () => turnTo(Number(typed?.replaceAll(',', '') || page))
  return (
    <div className="cl-pager cl-hint">
      <IconButton label={t.previousPage} disabled={page <= 1} onClick={() => turnTo(page - 1)}>
        <IconChevronLeftOutline14 />
      </IconButton>
      <input
        aria-label={t.page}
        inputMode="numeric"
        style={{ width: `${String(pages).length + 2}ch` }}
        value={typed ?? page}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={turnToTyped}
        onKeyDown={(event) => event.key === 'Enter' && turnToTyped()}
      />
      / {count(pages)}
      <IconButton label={t.nextPage} disabled={page >= pages} onClick={() => turnTo(page + 1)}>
        <IconChevronRightOutline14 />
      </IconButton>
    </div>
  )
}

/** An entry's key and whatever follows it. It is a button if the entry opens. */
function Opener(props: {
  entry: EntryProps['entry']
  open: boolean
  onToggle(open: boolean): void
  children?: ReactNode
}) {
  const { entry, open, onToggle, children } = props
  const label = (
    <>
      <code className="cl-key cl-clip" title={entry.key}>
        {entry.key}
      </code>{' '}
      {children}
    </>
  )
  if (entry.size === 0) return <div className="cl-entry cl-leaf">{label}</div>
  return (
    <button type="button" className="cl-entry" aria-expanded={open} onClick={() => onToggle(!open)}>
      <Chevron open={open} />
      {label}
    </button>
  )
}

function TreeRow({ entry, place }: EntryProps) {
  const [open, setOpen] = useState(false)
  return (
    <li>
      <Opener entry={entry} open={open} onToggle={setOpen}>
        <Preview text={entry.preview} className="cl-grow cl-clip" />
      </Opener>
      {open && entry.size > 0 && (
        <div className="cl-branch">
          <Value {...place} />
        </div>
      )}
    </li>
  )
}

/** As many as any table has. */
const ALL_COLUMNS = 1000

function TableRow({ entry, place }: EntryProps) {
  const [open, setOpen] = useState(false)
  return (
    <>
      <tr>
        <th scope="row">
          <Opener entry={entry} open={open} onToggle={setOpen} />
        </th>
        {entry.cells?.map((cell, column) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a cell is known by its column
          <td key={column}>{cell !== null && <Preview text={cell} className="cl-clip" />}</td>
        )) ?? (
          <td colSpan={ALL_COLUMNS}>
            <Preview text={entry.preview} className="cl-clip" />
          </td>
        )}
      </tr>
      {open && entry.size > 0 && (
        <tr>
          <td colSpan={ALL_COLUMNS} className="cl-record">
            <Value {...place} />
          </td>
        </tr>
      )}
    </>
  )
}
