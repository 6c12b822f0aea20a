// One global binding: its source, and beside it the interface, the options and the console.
import { IconChevronLeftOutline14, IconTrashOutline16, Input } from '@deepseek-ai/dsh-client-ui-primitives'
import { useMemo, useState } from 'react'
import { messageOf } from '../../../dsh-plugin/src/errors.ts'
import { CodeEditor } from '../editor/CodeEditor.tsx'
import { Code } from '../kit/Code.tsx'
import { IconButton, Segments, SmallButton, Tag } from '../kit/controls.tsx'
import { useConfirm } from '../kit/Dialog.tsx'
import { Empty, Notice, useAction } from '../kit/states.tsx'
import { call, refresh, type StoredEntry } from '../route.ts'
import { useStore } from '../store.ts'
import { useText } from '../text/index.ts'
import { Console } from './Console.tsx'
import { EntryOptions } from './EntryOptions.tsx'
import { BLANK, edits, type Fields, fieldsOf, inputOf, sameFields, selectedId, setEdit } from './edits.ts'
import { reasonsOf, useCheck } from './globals.ts'

interface Props {
  id: string
  stored: StoredEntry | undefined
  sessionId: string | undefined
}

export function EntryEditor({ id, stored, sessionId }: Props) {
  const t = useText()
  const edit = useStore(edits).get(id)
  const [pane, setPane] = useState<'interface' | 'options' | 'console'>('interface')
  const [confirm, question] = useConfirm()
  const { attempt, busy, failure, forgetFailure } = useAction()
  const fields = edit?.fields ?? fieldsOf(stored?.entry ?? BLANK)
  const base = edit ? edit.base : stored
  const entry = { ...inputOf(id, fields, stored?.entry.enabled ?? false), folder: base?.entry.folder }
  const check = useCheck(edit && fields.source ? entry : undefined)
  const report = (edit && check.report) || stored?.report
  const sourceErrors = useMemo(() => report?.errors.filter(({ field }) => field === 'source'), [report])
  const otherErrors = report?.errors.filter(({ field }) => field !== 'source') ?? []
  // Being turned on or off gives an entry a new version, but that is no conflict with an edit.
  const hasConflict = base !== undefined && !(stored && sameFields(stored.entry, base.entry))

  const change = (changes: Partial<Fields>) => {
    forgetFailure()
    setEdit(id, { fields: { ...fields, ...changes }, base })
  }
  const save = async (enabled: boolean) => {
    if (!edit || busy || (hasConflict && stored && !(await confirm(t.askOverwriteEntry)))) return
    await attempt(async () => {
      const result = await call('globals.save', { entry: { ...entry, enabled }, version: stored?.version })
      await refresh('globals.list')
      if (!result.saved) throw new Error(result.conflict ? t.saveConflict : reasonsOf(result.report))
      // Anything typed while the save was on its way stays as an edit.
      const latest = edits.get().get(id)?.fields
      setEdit(id, undefined)
      if (latest && latest !== edit.fields) setEdit(result.entry.id, { fields: latest, base: result })
      if (selectedId.get() === id) selectedId.set(result.entry.id)
    })
  }
  const discard = async () => {
    if (edit && !(await confirm(t.askDropText))) return
    forgetFailure()
    setEdit(id, undefined)
    if (!stored) selectedId.set(undefined)
  }
  const remove = async ({ entry, version }: StoredEntry) => {
    if (!(await confirm(t.askDeleteBinding(entry.name)))) return
    await attempt(async () => {
      const { conflict } = await call('globals.remove', { id, version })
      if (!conflict) setEdit(id, undefined)
      await refresh('globals.list')
      if (conflict) throw new Error(t.saveConflict)
    })
  }
  const saveAsItIs = () => save(stored?.entry.enabled ?? false)

  return (
    <section className="cl-stack cl-entry-editor" aria-label={stored?.entry.name ?? t.newBinding}>
      <header className="cl-row cl-wrap">
        <span className="cl-back">
          <IconButton label={t.backToList} onClick={() => selectedId.set(undefined)}>
            <IconChevronLeftOutline14 />
          </IconButton>
        </span>
        <Input
          className="cl-input cl-mono-input cl-entry-name"
          autoFocus={!stored && !edit}
          aria-label={t.name}
          aria-invalid={otherErrors.some(({ field }) => field === 'name')}
          placeholder={t.nameHint}
          spellCheck={false}
          value={fields.name}
          onChange={(event) => change({ name: event.target.value })}
        />
        <Input
          className="cl-input cl-entry-purpose"
          aria-label={t.purpose}
          aria-invalid={otherErrors.some(({ field }) => field === 'purpose')}
          placeholder={t.purposeHint}
          value={fields.purpose}
          onChange={(event) => change({ purpose: event.target.value })}
        />
      </header>
      <div className="cl-entry-body">
        <CodeEditor
          label={t.source}
          language="ts"
          hint={t.sourceHint}
          value={fields.source}
          onChange={(source) => change({ source })}
          problems={sourceErrors}
          keys={{ 'Mod-s': saveAsItIs }}
        />
        <div className="cl-pane">
          <Segments label={t.details} choices={t.panes} value={pane} onChange={setPane} />
          {pane === 'interface' &&
            (report?.declaration ? (
              <>
                <Code label={t.panes.interface} code={report.declaration} />
                {!fields.modelContext.includeDeclaration && <p className="cl-hint">{t.interfaceHidden}</p>}
              </>
            ) : (
              <Empty title={t.noInterface} hint={t.noInterfaceHint} />
            ))}
          {pane === 'options' && (
            <EntryOptions
              id={stored?.entry.id}
              fields={fields}
              exports={report?.exports ?? []}
              onChange={change}
            />
          )}
          {/* It stays mounted, since leaving would end its variables. */}
          <Console entry={entry} sessionId={sessionId} hidden={pane !== 'console'} />
        </div>
      </div>
      <footer className="cl-stack">
        {hasConflict && <Notice tone="warning">{stored ? t.changedElsewhere : t.deletedElsewhere}</Notice>}
        {failure ||
          ((otherErrors.length > 0 || check.error !== undefined) && (
            <Notice
              tone="error"
              detail={
                check.error ? messageOf(check.error) : otherErrors.map(({ message }) => message).join('\n')
              }
            >
              {t.notValid}
            </Notice>
          ))}
        <div className="cl-row cl-wrap">
          {stored && (
            <IconButton label={t.deleteNamed(stored.entry.name)} onClick={() => remove(stored)}>
              <IconTrashOutline16 />
            </IconButton>
          )}
          {edit && <Tag tone="warning">{t.unsaved}</Tag>}
          {!edit && stored && (
            <span className="cl-hint" role="status">
              {stored.entry.enabled ? t.draftStates['saved-enabled'] : t.draftStates['saved-disabled']}
            </span>
          )}
          <span className="cl-push" />
          {(edit || !stored) && (
            <SmallButton variant="ghost" onClick={discard}>
              {t.discard}
            </SmallButton>
          )}
          <SmallButton variant={stored ? 'primary' : 'outline'} disabled={!edit} onClick={saveAsItIs}>
            {stored ? t.save : t.saveDisabled}
          </SmallButton>
          {!stored && (
            <SmallButton variant="primary" disabled={!edit} onClick={() => save(true)}>
              {t.saveEnabled}
            </SmallButton>
          )}
        </div>
      </footer>
      {question}
    </section>
  )
}
