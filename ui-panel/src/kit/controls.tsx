// Small controls that DSH's primitives lack.
import {
  Button,
  IconChevronRightOutline14,
  IconSearchOutline16,
  Input,
  Tooltip,
} from '@deepseek-ai/dsh-client-ui-primitives'
import type { ButtonHTMLAttributes, ComponentProps, ReactNode } from 'react'
import { useText } from '../text/index.ts'
import { moveFocus } from './keys.ts'

type ButtonProps = ButtonHTMLAttributes<HTMLButtonElement>

export function SmallButton(props: ComponentProps<typeof Button>) {
  return <Button size="sm" variant="outline" {...props} />
}

export function IconButton({ label, children, ...props }: ButtonProps & { label: string }) {
  return (
    <Tooltip label={label} side="top" delayMs={400}>
      <button type="button" className="cl-icon-button" aria-label={label} {...props}>
        {children}
      </button>
    </Tooltip>
  )
}

export function Switch({
  on,
  onToggle,
  ...props
}: Omit<ButtonProps, 'onToggle'> & { on: boolean; onToggle(on: boolean): void }) {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={on}
      className="cl-switch"
      data-on={on}
      onClick={() => onToggle(!on)}
      {...props}
    />
  )
}

export function Search({
  label,
  value,
  onChange,
}: {
  label: string
  value: string
  onChange(value: string): void
}) {
  return (
    <Input
      type="search"
      className="cl-input cl-search"
      icon={<IconSearchOutline16 size={14} />}
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  )
}

export function Chevron({ open }: { open: boolean }) {
  return <IconChevronRightOutline14 className={open ? 'cl-chevron cl-chevron-open' : 'cl-chevron'} />
}

export type Tone = 'neutral' | 'info' | 'success' | 'warning' | 'error'

export function Tag({
  tone = 'neutral',
  title,
  children,
}: {
  tone?: Tone
  title?: string
  children: ReactNode
}) {
  return (
    <span className="cl-tag" data-tone={tone} title={title}>
      {children}
    </span>
  )
}

interface SegmentsProps<Id extends string> {
  label: string
  /** A choice that is `false` is left out. */
  choices: Partial<Record<NoInfer<Id>, ReactNode>>
  value: Id
  onChange(id: NoInfer<Id>): void
  /** Tabs change what is shown, and radio buttons a value. */
  kind?: 'tab' | 'radio'
}

/** One choice of a few, side by side. It is a single tab stop, and the arrow keys choose. */
export function Segments<Id extends string>({
  label,
  choices,
  value,
  onChange,
  kind = 'tab',
}: SegmentsProps<Id>) {
  const group = { role: kind === 'tab' ? 'tablist' : 'radiogroup', 'aria-label': label }
  const state = kind === 'tab' ? 'aria-selected' : 'aria-checked'
  const entries = Object.entries<ReactNode>(choices).filter(([, content]) => content) as [Id, ReactNode][]
  return (
    <div className="cl-segments" {...group}>
      {entries.map(([id, content]) => (
        <button
          key={id}
          type="button"
          role={kind}
          {...{ [state]: id === value }}
          tabIndex={id === value ? 0 : -1}
          onClick={() => onChange(id)}
          onKeyDown={(event) =>
            moveFocus(event, 'button', 'horizontal', event.currentTarget.parentElement)?.click()
          }
        >
          {content}
        </button>
      ))}
    </div>
  )
}

/** Lengthens a list of which only the first `shown` items are drawn. */
export function ShowMore({
  shown,
  total,
  onShow,
}: {
  shown: number
  total: number
  onShow(count: number): void
}) {
  const t = useText()
  if (total <= shown) return null
  return (
    <SmallButton className="cl-more" onClick={() => onShow(shown * 3)}>
      {t.showMore(total - shown)}
    </SmallButton>
  )
}
