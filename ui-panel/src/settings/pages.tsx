// The three ways in to the settings: DSH's own page, its list of plugins, and a dialog.
import { IconChevronDownOutline14 } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState } from 'react'
import { Workbench } from '../bindings/Workbench.tsx'
import { type RootProps, useOpenSessionId } from '../dsh.ts'
import { FilePage } from '../files/FilePage.tsx'
import { Segments } from '../kit/controls.tsx'
import { Dialog } from '../kit/Dialog.tsx'
import { useText } from '../text/index.ts'
import { SettingsForm } from './SettingsForm.tsx'
import { useFeature } from './state.ts'

export type PageName = 'settings' | 'bindings' | 'files'

function Pages({ first, sessionId }: { first: PageName; sessionId: string | undefined }) {
  const t = useText()
  const [chosen, choose] = useState(first)
  const choices = {
    settings: t.settings,
    bindings: useFeature('userBindingsEnabled') && t.globalBindings,
    files: useFeature('enabled') && t.files,
  }
  const page = choices[chosen] ? chosen : 'settings'
  return (
    <div className="cl-pages">
      {choices.files && <Segments label="Cellar" choices={choices} value={page} onChange={choose} />}
      <div className="cl-page" key={page}>
        {page === 'settings' && <SettingsForm />}
        {page === 'bindings' && <Workbench sessionId={sessionId} />}
        {page === 'files' && <FilePage sessionId={sessionId} />}
      </div>
    </div>
  )
}

export function SettingsSection(props: RootProps) {
  return (
    <div className="cl cl-section">
      <h2>Cellar</h2>
      <Pages first="settings" sessionId={useOpenSessionId(props)} />
    </div>
  )
}

export function SettingsDialog(props: { first: PageName; sessionId: string; onClose(): void }) {
  return (
    <Dialog title="Cellar" className="cl-window" onClose={props.onClose}>
      <Pages first={props.first} sessionId={props.sessionId} />
    </Dialog>
  )
}

export function PluginCard() {
  const t = useText()
  const [open, setOpen] = useState(false)
  return (
    <li className="cl cl-plugin-card">
      <button type="button" className="cl-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="cl-grow">
          <strong>Cellar</strong> <span>{t.tagline}</span>
        </span>
        <IconChevronDownOutline14 />
      </button>
      {open && <SettingsForm />}
    </li>
  )
}
