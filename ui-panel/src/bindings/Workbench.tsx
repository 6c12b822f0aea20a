// The global bindings: their list, and the one that is being edited.
import {
  IconDownloadOutline16,
  IconPlusOutline16,
  IconSparkle16,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useRef, useState } from 'react'
import { IconButton, Search, SmallButton, Switch, Tag } from '../kit/controls.tsx'
import { useConfirm } from '../kit/Dialog.tsx'
import { moveFocus } from '../kit/keys.ts'
import { Empty, LoadFailure, Loading, Notice, useAction } from '../kit/states.tsx'
import { call } from '../route.ts'
import { useStore } from '../store.ts'
import { useText } from '../text/index.ts'
import { EntryEditor } from './EntryEditor.tsx'
import { BLANK, edits, type Fields, inputOf, NEW, nameFromFile, selectedId, setEdit } from './edits.ts'
import { setEnabled, useGlobals } from './globals.ts'

/** Far over the limit of a source, and under that of a request. */
const MAX_IMPORT_BYTES = 400_000

export function Workbench({ sessionId }: { sessionId: string | undefined }) {
  const t = useText()
  const { data, error, mutate } = useGlobals(sessionId)
  const unsaved = useStore(edits)
  const chosen = useStore(selectedId)
  const [query, setQuery] = useState('')
  const [confirm, question] = useConfirm()
  const { attempt, failure } = useAction()
  const picker = useRef<HTMLInputElement>(null)
  const trouble = error !== undefined && <LoadFailure error={error} retry={mutate} />
  if (!data) return trouble || <Loading />

  const importFile = (file: File) =>
    attempt(async () => {
      if (file.size > MAX_IMPORT_BYTES) throw new Error(t.importTooLarge(file.name))
      const source = await file.arrayBuffer().then(decodeUtf8)
      if (source === undefined) throw new Error(t.importNotText(file.name))
      const fields = { ...BLANK, name: nameFromFile(file.name), source }
      const result = await call('globals.save', { entry: inputOf(NEW, fields, false) })
      await mutate()
      if (result.saved) return selectedId.set(result.entry.id)
      // It opens as a new entry, where its errors are marked.
      if (edits.get().has(NEW) && !(await confirm(t.askDropText))) return
      setEdit(NEW, { fields })
      selectedId.set(NEW)
    })

  const stored = new Map(data.entries.map((one) => [one.entry.id, one]))
  // An edit outlives its entry, if that is deleted from elsewhere.
  const ids = [...new Set([...(chosen === NEW ? [NEW] : []), ...stored.keys(), ...unsaved.keys()])]
  const selected = ids.find((id) => id === chosen)
  const fieldsFor = (id: string) => unsaved.get(id)?.fields ?? stored.get(id)?.entry ?? BLANK
  const needle = query.trim().toLowerCase()
  const matches = ids.filter((id) => {
    const { name, purpose } = fieldsFor(id)
    return [id, name, purpose, ...(stored.get(id)?.report.names ?? [])]
      .join('\n')
      .toLowerCase()
      .includes(needle)
  })
  const invitation = (
    <Empty
      icon={<IconSparkle16 size={20} />}
      title={ids.length ? t.chooseBinding : t.noBindings}
      hint={t.bindingsHint}
    >
      {ids.length === 0 && (
        <div className="cl-row">
          <SmallButton variant="primary" onClick={() => selectedId.set(NEW)}>
            {t.newBinding}
          </SmallButton>
          <SmallButton onClick={() => picker.current?.click()}>{t.importFile}</SmallButton>
        </div>
      )}
    </Empty>
  )

  return (
    <div className="cl-stack cl-workbench">
      {trouble}
      {data.importProblem && (
        <Notice tone="warning" detail={data.importProblem}>
          {t.ptcPlusNotImported}
        </Notice>
      )}
      {failure}
      <div className="cl-bench" data-editing={selected !== undefined}>
        {ids.length > 0 && (
          <nav className="cl-bench-list" aria-label={t.globalBindings}>
            <div className="cl-row">
              <Search label={t.filter} value={query} onChange={setQuery} />
              <IconButton label={t.importFile} onClick={() => picker.current?.click()}>
                <IconDownloadOutline16 />
              </IconButton>
              <IconButton label={t.newBinding} onClick={() => selectedId.set(NEW)}>
                <IconPlusOutline16 />
              </IconButton>
            </div>
            {matches.length === 0 && <Empty title={t.noMatches} />}
            <ul onKeyDown={(event) => moveFocus(event, 'li > :first-child', 'vertical')}>
              {matches.map((id) => {
                const saved = stored.get(id)
                return (
                  <Item
                    key={id}
                    id={id}
                    fields={fieldsFor(id)}
                    isSelected={id === selected}
                    isUnsaved={unsaved.has(id)}
                  >
                    {Boolean(saved?.report.errors.length) && <Tag tone="error">{t.invalid}</Tag>}
                    {saved && (
                      <Switch
                        aria-label={t.enableNamed(saved.entry.name)}
                        on={saved.entry.enabled}
                        onToggle={(on) => attempt(() => setEnabled(id, on))}
                      />
                    )}
                  </Item>
                )
              })}
            </ul>
          </nav>
        )}
        {selected === undefined ? (
          invitation
        ) : (
          <EntryEditor key={selected} id={selected} stored={stored.get(selected)} sessionId={sessionId} />
        )}
      </div>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".ts,.mts,.js,.mjs"
        onChange={({ target }) => {
          const file = target.files?.[0]
          target.value = ''
          if (file) void importFile(file)
        }}
      />
      {question}
    </div>
  )
}

function Item(props: {
  id: string
  fields: Fields
  isSelected: boolean
  isUnsaved: boolean
  children: ReactNode
}) {
  const t = useText()
  const { name, purpose, scope } = props.fields
  return (
    <li className="cl-row" aria-current={props.isSelected}>
      <button type="button" onClick={() => selectedId.set(props.id)}>
        <span className="cl-row">
          {name ? <code className="cl-clip">{name}</code> : t.newBinding}
          {props.isUnsaved && <span className="cl-dot" role="img" aria-label={t.unsaved} title={t.unsaved} />}
        </span>
        <span className="cl-hint cl-clip">{purpose || t.scopes[scope]}</span>
      </button>
      {props.children}
    </li>
  )
}

function decodeUtf8(bytes: ArrayBuffer): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    return undefined
  }
}
