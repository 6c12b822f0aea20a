// How a global binding appears to cells and to the model.
import { Pill } from '@deepseek-ai/dsh-client-ui-primitives'
import { useId } from 'react'
import { Segments, Switch } from '../kit/controls.tsx'
import { useText } from '../text/index.ts'
import type { Fields } from './edits.ts'

interface Props {
  id: string | undefined
  fields: Fields
  exports: string[]
  onChange(changes: Partial<Fields>): void
}

export function EntryOptions({ id, fields, exports, onChange }: Props) {
  const t = useText()
  const control = useId()
  const { scope, symbols, modelContext } = fields
  // A chosen name that the source has lost is listed too, so that it can be taken off.
  const names = [...new Set([...exports, ...symbols])]
  const toggle = (name: string) =>
    onChange({
      symbols: symbols.includes(name) ? symbols.filter((other) => other !== name) : [...symbols, name],
    })
  return (
    <div className="cl-options">
      <div>
        <h4>{t.scope}</h4>
        <Segments
          kind="radio"
          label={t.scope}
          choices={t.scopes}
          value={scope}
          onChange={(next) => onChange({ scope: next })}
        />
        <p className="cl-hint">{t.scopeHints[scope]}</p>
      </div>
      <div>
        <h4>{t.exports}</h4>
        <fieldset className="cl-row cl-wrap" aria-label={t.exports}>
          <Pill
            active={symbols.length === 0}
            aria-pressed={symbols.length === 0}
            onClick={() => onChange({ symbols: [] })}
          >
            {t.kinds.all}
          </Pill>
          {names.map((name) => (
            <Pill
              key={name}
              active={symbols.includes(name)}
              aria-pressed={symbols.includes(name)}
              onClick={() => toggle(name)}
            >
              <code>{name}</code>
            </Pill>
          ))}
        </fieldset>
      </div>
      <div className="cl-row">
        <label className="cl-grow" htmlFor={control}>
          {t.includeDeclaration}
        </label>
        <Switch
          id={control}
          on={modelContext.includeDeclaration}
          onToggle={(includeDeclaration) =>
            onChange({ modelContext: { ...modelContext, includeDeclaration } })
          }
        />
      </div>
      <label>
        {t.instructions}
        <textarea
          rows={3}
          placeholder={t.instructionsHint}
          value={modelContext.instructions}
          onChange={(event) =>
            onChange({ modelContext: { ...modelContext, instructions: event.target.value } })
          }
        />
      </label>
      {id !== undefined && (
        <p className="cl-hint">
          {t.idHint} <code>{id}</code>
        </p>
      )}
    </div>
  )
}
