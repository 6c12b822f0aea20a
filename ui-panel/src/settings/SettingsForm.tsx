// Every setting, in its group. A change is saved at once.
import { IconRefreshOutline14, Input } from '@deepseek-ai/dsh-client-ui-primitives'
import { useEffect, useId, useState } from 'react'
import { IconButton, Segments, Switch } from '../kit/controls.tsx'
import { LoadFailure, Loading, useAction } from '../kit/states.tsx'
import type { Settings, SettingsView } from '../route.ts'
import { useStore } from '../store.ts'
import { type Text, useText } from '../text/index.ts'
import { count } from '../text/numbers.ts'
import { loadSettings, settings, updateSettings } from './state.ts'

type Key = keyof Settings
type Group = keyof Text['settingGroups']

const GROUP_OF: Record<Exclude<Key, 'enabled'>, Group> = {
  autoDescribeRunCode: 'tolerance',
  canonicalizeToolCalls: 'tolerance',
  bindingUpdates: 'syntax',
  durableReplay: 'state',
  tipsEnabled: 'state',
  tipCooldownMessages: 'state',
  tipEscalationFailures: 'state',
  userBindingsEnabled: 'tools',
  editorEnabled: 'tools',
  cordisToolsEnabled: 'tools',
  enhancedToolView: 'display',
  toolHoverPreviewEnabled: 'display',
  replViewEnabled: 'display',
  bindingAuthorButtonVisible: 'display',
  computeMs: 'limits',
  maxWallMs: 'limits',
  maxMemoryMb: 'limits',
  maxNestedRunCodeDepth: 'limits',
  maxOutputBytes: 'limits',
  maxValueNodes: 'limits',
  maxValueEdges: 'limits',
  maxValueArrayLength: 'limits',
  maxValueBigIntDigits: 'limits',
}

export function SettingsForm() {
  const t = useText()
  const { view, error } = useStore(settings)
  useEffect(() => void loadSettings(), [])
  if (!view) return error ? <LoadFailure error={error} retry={loadSettings} /> : <Loading />
  return (
    <div className="cl-settings">
      <Setting name="enabled" view={view} />
      {Object.entries(t.settingGroups).map(([group, title]) => (
        <section key={group} aria-label={title}>
          <h3>{title}</h3>
          {Object.entries(GROUP_OF).map(
            ([key, keysGroup]) => keysGroup === group && <Setting key={key} name={key as Key} view={view} />,
          )}
        </section>
      ))}
    </div>
  )
}

function Setting({ name, view }: { name: Key; view: SettingsView }) {
  const t = useText()
  const id = useId()
  const { attempt, failure } = useAction()
  const [typed, setTyped] = useState<string>()
  const [isRefused, setRefused] = useState(false)
  const [label, hint] = t.setting[name]
  const value = view.values[name]
  const maximum = view.maxima[name] ?? Number.MAX_SAFE_INTEGER

  const save = (next: Settings[Key] | null) => {
    setRefused(false)
    void attempt(() => updateSettings({ [name]: next }).finally(() => setTyped(undefined)))
  }
  const saveTyped = () => {
    if (typed === undefined) return
    const digits = typed.replace(/[\s,_]/g, '')
    if (/^\d+$/.test(digits) && Number(digits) >= 1 && Number(digits) <= maximum) save(Number(digits))
    else setRefused(true)
  }
  return (
    <div className="cl-setting">
      <div className="cl-row cl-wrap">
        <div className="cl-setting-text">
          <label htmlFor={id}>{label}</label>
          <p id={`${id}-hint`} className="cl-hint" role={isRefused ? 'alert' : undefined}>
            {isRefused ? t.integerUpTo(maximum) : hint}
          </p>
        </div>
        {typeof value === 'number' && (value !== view.defaults[name] || isRefused) && (
          <IconButton label={t.resetTo(count(Number(view.defaults[name])))} onClick={() => save(null)}>
            <IconRefreshOutline14 />
          </IconButton>
        )}
        {typeof value === 'number' && (
          <Input
            id={id}
            className="cl-input cl-number"
            inputMode="numeric"
            aria-describedby={`${id}-hint`}
            aria-invalid={isRefused}
            value={typed ?? count(value)}
            onChange={(event) => setTyped(event.target.value)}
            onBlur={saveTyped}
            onKeyDown={(event) => event.key === 'Enter' && saveTyped()}
          />
        )}
        {typeof value === 'boolean' && (
          <Switch id={id} aria-describedby={`${id}-hint`} on={value} onToggle={save} />
        )}
        {typeof value === 'string' && (
          <Segments kind="radio" label={label} choices={t.bindingUpdates} value={value} onChange={save} />
        )}
      </div>
      {failure}
    </div>
  )
}
