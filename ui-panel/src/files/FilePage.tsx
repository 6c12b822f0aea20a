// The file editor, and the page's two other actions.
import { type ReactNode, useState } from 'react'
import { SmallButton, Tag } from '../kit/controls.tsx'
import { Dialog } from '../kit/Dialog.tsx'
import { Empty, LoadFailure, Loading, Notice, useAction } from '../kit/states.tsx'
import { call, refresh, type ScannedPlugin, useAnswer } from '../route.ts'
import { useStatus } from '../session/status.ts'
import { useFeature } from '../settings/state.ts'
import { useText } from '../text/index.ts'
import { FileEditor } from './FileEditor.tsx'

export function FilePage({ sessionId }: { sessionId: string | undefined }) {
  const t = useText()
  const [isScanning, setScanning] = useState(false)
  return (
    <div className="cl-stack cl-files">
      {useFeature('editorEnabled') ? (
        <FileEditor sessionId={sessionId} />
      ) : (
        <Empty title={t.editorOff} hint={t.editorOffHint} />
      )}
      <div className="cl-chores">
        <Chore title={t.scanTitle} hint={t.scanHint}>
          <SmallButton onClick={() => setScanning(true)}>{t.scan}</SmallButton>
        </Chore>
        <Withdraw key={sessionId} sessionId={sessionId} />
      </div>
      {isScanning && (
        <Dialog title={t.scanTitle} className="cl-scan" onClose={() => setScanning(false)}>
          <Scan />
        </Dialog>
      )}
    </div>
  )
}

function Chore({ title, hint, children }: { title: string; hint: string; children: ReactNode }) {
  return (
    <section className="cl-row cl-chore" aria-label={title}>
      <div className="cl-grow">
        <h3>{title}</h3>
        <p className="cl-hint" aria-live="polite">
          {hint}
        </p>
      </div>
      {children}
    </section>
  )
}

function Withdraw({ sessionId }: { sessionId: string | undefined }) {
  const t = useText()
  const { attempt, failure } = useAction()
  const [taken, setTaken] = useState<number>()
  const isWithdrawn = useStatus(sessionId)?.withdrawn
  const toggle = () =>
    attempt(async () => {
      if (sessionId === undefined) return
      if (isWithdrawn) await call('session.choose', { sessionId, choice: 'default' })
      else setTaken((await call('session.withdraw', { sessionId })).ids.length)
      await refresh('session.status')
    })
  const hint =
    sessionId === undefined ? t.withdrawNeedsSession : isWithdrawn ? t.withdrawn(taken) : t.withdrawHint
  return (
    <>
      <Chore title={t.withdrawTitle} hint={hint}>
        <SmallButton disabled={sessionId === undefined} onClick={toggle}>
          {isWithdrawn ? t.giveBack : t.withdraw}
        </SmallButton>
      </Chore>
      {failure}
    </>
  )
}

function Scan() {
  const t = useText()
  const { data, error, mutate } = useAnswer('plugins.scan', {})
  if (error) return <LoadFailure error={error} retry={mutate} />
  if (!data) return <Loading />
  return (
    <div className="cl-stack">
      {data.problems.length > 0 && (
        <Notice tone="warning" detail={data.problems.join('\n')}>
          {t.scanProblems}
        </Notice>
      )}
      {data.plugins.length === 0 && <Empty title={t.scanEmpty} />}
      {data.plugins.map((plugin) => (
        <section key={plugin.name} className="cl-assets" aria-label={plugin.name}>
          <h3>{plugin.name}</h3>
          <ul>
            {assetsOf(plugin).map(({ kind, name, detail }) => (
              <li key={`${kind} ${name}`}>
                <Tag>{t.assets[kind]}</Tag>
                <div>
                  <code>{name}</code>
                  <p className="cl-hint">{detail}</p>
                </div>
              </li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  )
}

function assetsOf({ skills, mcpServers, toolGroups }: ScannedPlugin) {
  return [
    ...skills.map(({ name, description }) => ({ kind: 'skill' as const, name, detail: description })),
    ...mcpServers.map(({ name, transport, target }) => ({
      kind: 'mcp' as const,
      name,
      detail: `${transport} · ${target}`,
    })),
    ...toolGroups.map(({ name, tools }) => ({ kind: 'tools' as const, name, detail: tools.join(', ') })),
  ]
}
