// Reads, checks, saves and reverts one file.
import { IconFolderOpenOutline16, Input } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState } from 'react'
import { messageOf } from '../../../dsh-plugin/src/errors.ts'
import { CodeEditor } from '../editor/CodeEditor.tsx'
import { SmallButton, Tag } from '../kit/controls.tsx'
import { useConfirm } from '../kit/Dialog.tsx'
import { Notice, useAction } from '../kit/states.tsx'
import { call, type FileRead, type Params, type SyntaxProblem } from '../route.ts'
import { useStore } from '../store.ts'
import { type Text, useText } from '../text/index.ts'
import { buffer, contentOf, hasUnsavedFile, load } from './buffer.ts'

interface Outcome {
  kind: keyof Text['fileOutcomes']
  errors?: SyntaxProblem[]
  notes?: string[]
  /** The text that it is about. */
  text: string
}

const WARNINGS: Partial<Record<Outcome['kind'], 'error' | 'warning'>> = {
  invalid: 'error',
  refused: 'error',
  unchecked: 'warning',
  forced: 'warning',
}
const CHECKED_KINDS = ['js', 'ts', 'json', 'yaml', 'toml']
/** How Cellar words it. */
const MISSING_FILE = /: there is no such file$/

export function FileEditor({ sessionId }: { sessionId: string | undefined }) {
  const t = useText()
  const state = useStore(buffer)
  const { text, onDisk } = state
  const [confirm, question] = useConfirm()
  const { attempt, busy, failure } = useAction()
  const [outcome, setOutcome] = useState<Outcome>()
  const at = { sessionId, path: state.path.trim() }
  const content = contentOf(state)
  const isReady = at.path !== '' && !busy

  const step = (work: () => Promise<unknown>) => () => {
    if (!isReady) return
    setOutcome(undefined)
    void attempt(work)
  }
  const read = step(async () => {
    const { file } = await call('code.read', at)
    if (!hasUnsavedFile() || (await confirm(t.askDropText))) load(file)
  })
  const validate = step(async () => {
    const { ok, kind, errors } = (await call('code.validate', { ...at, content })).validation
    setOutcome({ kind: !ok ? 'invalid' : CHECKED_KINDS.includes(kind) ? 'valid' : 'unchecked', errors, text })
  })
  const save = (force: boolean) =>
    step(async () => {
      // Asked here and not left to the write, since `force` would overwrite a newer file too.
      const found = await readIfThere({ ...at, toLine: 1 })
      if (found && found.file !== onDisk?.file && !(await confirm(t.askReplaceFile(found.file)))) return
      if (
        found &&
        found.file === onDisk?.file &&
        found.version !== onDisk.version &&
        !(await confirm(t.askOverwriteFile))
      )
        return
      const { write } = await call('code.write', { ...at, content, force, version: found?.version })
      const { file, ok, errors, notes } = write
      if (!write.written) return setOutcome({ kind: 'refused', errors, text })
      const { version } = write
      buffer.patch({ path: file, onDisk: { file, version, text } })
      const kind = version === found?.version ? 'unchanged' : ok ? 'saved' : 'forced'
      setOutcome({ kind, errors, notes, text })
    })
  const revert = step(async () => {
    if (!(await confirm(t.askRevert(hasUnsavedFile())))) return
    await call('code.revert', at)
    // Taking back the save that made a file removes it. Its text stays in the editor.
    const restored = await readIfThere(at)
    if (restored) load(restored)
    else buffer.patch({ onDisk: undefined })
    setOutcome({ kind: restored ? 'reverted' : 'removed', text: buffer.get().text })
  })

  return (
    <section className="cl-stack cl-file" aria-label={t.fileEditor}>
      <form
        className="cl-row cl-wrap"
        onSubmit={(event) => {
          event.preventDefault()
          read()
        }}
      >
        <Input
          className="cl-input cl-mono-input cl-path"
          icon={<IconFolderOpenOutline16 size={14} />}
          aria-label={t.path}
          placeholder={t.pathHint}
          spellCheck={false}
          value={state.path}
          onChange={(event) => buffer.patch({ path: event.target.value })}
        />
        {hasUnsavedFile() && <Tag tone="warning">{t.unsaved}</Tag>}
        <div className="cl-row cl-wrap" aria-busy={busy}>
          <SmallButton type="submit" disabled={!at.path}>
            {t.read}
          </SmallButton>
          <SmallButton disabled={!at.path} onClick={validate}>
            {t.validate}
          </SmallButton>
          <SmallButton disabled={!at.path} onClick={revert}>
            {t.revert}
          </SmallButton>
          <SmallButton variant="primary" disabled={!at.path} onClick={save(false)}>
            {t.save}
          </SmallButton>
        </div>
      </form>
      <CodeEditor
        key={state.loads}
        label={t.fileContent}
        hint={onDisk ? '' : t.fileContentHint}
        language={at.path}
        value={text}
        onChange={(changed) => buffer.patch({ text: changed })}
        problems={outcome?.errors}
        keys={{ 'Mod-s': save(false) }}
      />
      {failure}
      {outcome?.text === text && (
        <Notice
          tone={WARNINGS[outcome.kind] ?? 'success'}
          detail={outcome.notes?.join('\n')}
          actions={
            outcome.kind === 'refused' && <SmallButton onClick={save(true)}>{t.saveAnyway}</SmallButton>
          }
        >
          {t.fileOutcomes[outcome.kind]}
        </Notice>
      )}
      {question}
    </section>
  )
}

/** Any other failure is thrown: a file that cannot be read must not pass for none. */
async function readIfThere(params: Params<'code.read'>): Promise<FileRead | undefined> {
  try {
    return (await call('code.read', params)).file
  } catch (error) {
    if (MISSING_FILE.test(messageOf(error))) return undefined
    throw error
  }
}
