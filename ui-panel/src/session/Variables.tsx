// The session's names, newest first. Each opens to its definition and its value.
import { IconCodeOutline16, Pill } from '@deepseek-ai/dsh-client-ui-primitives'
import { memo, useState } from 'react'
import { Code } from '../kit/Code.tsx'
import { Chevron, Search, ShowMore, Tag } from '../kit/controls.tsx'
import { moveFocus } from '../kit/keys.ts'
import { Empty, LoadFailure, Loading } from '../kit/states.tsx'
import { type Binding, useAnswer } from '../route.ts'
import { useText } from '../text/index.ts'
import { count } from '../text/numbers.ts'
import { Preview } from './Preview.tsx'
import { useRevisionAtRest, useStatus } from './status.ts'
import { Value } from './Value.tsx'

const ROWS_AT_A_TIME = 30
const GLYPHS: Record<Binding['kind'], string> = { variable: 'x', function: 'ƒ', class: 'C', import: '↓' }
const KINDS = Object.keys(GLYPHS) as Binding['kind'][]
const CONFIRM_MS = 1000

export function Variables({ sessionId }: { sessionId: string }) {
  const t = useText()
  const revision = useRevisionAtRest(sessionId)
  const isRunning = useStatus(sessionId)?.running
  const [isConfirmed, setConfirmed] = useState(true)
  const { data, error, mutate } = useAnswer(
    'repl.bindings',
    { sessionId },
    {
      revision,
      refreshInterval: isRunning || isConfirmed ? 0 : CONFIRM_MS,
      onSuccess: ({ confirmed }) => setConfirmed(confirmed),
      revalidateOnFocus: false,
    },
  )
  const all = data?.bindings ?? []
  const reuses = all.reduce((sum, { reuseCount }) => sum + reuseCount, 0)
  return (
    <section className="cl-panel cl-variables" aria-label={t.variables}>
      <header className="cl-row">
        <h3>{t.variables}</h3>
        {all.length > 0 && <span className="cl-hint cl-clip">{t.namesAndReuses(all.length, reuses)}</span>}
        {data && (isRunning || !data.confirmed) && (
          <Tag tone="warning" title={t.unconfirmedHint}>
            {t.unconfirmed}
          </Tag>
        )}
      </header>
      {error !== undefined && <LoadFailure error={error} retry={mutate} />}
      {!data && !error && <Loading />}
      {all.length > 0 && <List sessionId={sessionId} all={all} />}
      {data && all.length === 0 && (
        <Empty
          icon={<IconCodeOutline16 size={20} />}
          title={data.confirmed ? t.noVariables : isRunning ? t.waitingForCell : t.loading}
          hint={data.confirmed ? t.noVariablesHint : undefined}
        />
      )}
    </section>
  )
}

function List({ sessionId, all }: { sessionId: string; all: Binding[] }) {
  const t = useText()
  const [query, setQuery] = useState('')
  const [kind, setKind] = useState<Binding['kind']>()
  const [rows, setRows] = useState(ROWS_AT_A_TIME)
  const needle = query.trim().toLowerCase()
  const found = all.filter(({ name }) => name.toLowerCase().includes(needle))
  const ofKind = (wanted: typeof kind) => found.filter((binding) => !wanted || binding.kind === wanted)
  const matches = ofKind(kind)
  return (
    <>
      <div className="cl-row cl-wrap cl-filters">
        <Search label={t.searchNames} value={query} onChange={setQuery} />
        <fieldset className="cl-row cl-wrap" aria-label={t.kind}>
          {[undefined, ...KINDS].map((one) => (
            <Pill
              key={one ?? 'all'}
              active={one === kind}
              aria-pressed={one === kind}
              onClick={() => setKind(one)}
            >
              {t.kinds[one ?? 'all']} <small>{count(ofKind(one).length)}</small>
            </Pill>
          ))}
        </fieldset>
      </div>
      {matches.length === 0 ? (
        <Empty title={t.noMatches} />
      ) : (
        <div className="cl-scroll">
          <ul onKeyDown={(event) => moveFocus(event, '.cl-variable > button, button.cl-entry', 'vertical')}>
            {matches.slice(0, rows).map((binding) => (
              <Variable key={binding.name} sessionId={sessionId} {...binding} />
            ))}
          </ul>
          <ShowMore shown={rows} total={matches.length} onShow={setRows} />
        </div>
      )}
    </>
  )
}

const Variable = memo(
  ({ sessionId, name, kind, preview, reuseCount, source, line, column }: Binding & { sessionId: string }) => {
    const t = useText()
    const [open, setOpen] = useState(false)
    return (
      <li className="cl-variable" aria-label={name}>
        <button type="button" className="cl-row" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Chevron open={open} />
          <span
            className="cl-glyph"
            data-kind={kind}
            role="img"
            aria-label={t.kinds[kind]}
            title={t.kinds[kind]}
          >
            {GLYPHS[kind]}
          </span>
          <code className="cl-name cl-clip">{name}</code>
          <Preview text={preview} className="cl-grow cl-clip" />
          {reuseCount > 0 && <Tag title={t.reuseHint}>{t.reuses(reuseCount)}</Tag>}
        </button>
        {open && (
          <div className="cl-variable-detail">
            <Value sessionId={sessionId} name={name} path={[]} />
            <p className="cl-hint">{t.definedAt(line, column)}</p>
            <Code label={t.source} code={source} />
          </div>
        )}
      </li>
    )
  },
)
