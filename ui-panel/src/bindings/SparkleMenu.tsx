// The button in the message box: turns global bindings on and off, and leads to everything else.
import {
  IconChevronLeftOutline14,
  IconEditOutline16,
  IconListPenOutline16,
  IconPlusOutline16,
  IconSettingsOutline16,
  IconSparkle16,
  Menu,
  type MenuEntry,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { messageOf } from '../../../dsh-plugin/src/errors.ts'
import { type ComposerProps, rewriteMessage, useHasRepl } from '../dsh.ts'
import { Tag } from '../kit/controls.tsx'
import { moveFocus } from '../kit/keys.ts'
import type { Choices, Entry } from '../route.ts'
import { useStatus } from '../session/status.ts'
import { type PageName, SettingsDialog } from '../settings/pages.tsx'
import { useFeature } from '../settings/state.ts'
import { useText } from '../text/index.ts'
import { closedDrafts, usePendingDraft } from './drafts.tsx'
import { setEnabled, useGlobals } from './globals.ts'

const HOVER_DELAY_MS = 350
const COMMAND = /^\/binding\s+(new|edit\s+\S+)\s*/
const ITEMS = '[role=menuitem]:enabled'

/** DSH's menu is in a portal, and gives no handle on its element. */
const openMenu = () => document.querySelector('[role=menu]:has(.cl-menu-label)')

export function SparkleMenu(props: ComposerProps) {
  const { sessionId } = props
  const [page, setPage] = useState<PageName>()
  const hasRepl = useHasRepl(props)
  const isVisible = useFeature('bindingAuthorButtonVisible')
  const pending = usePendingDraft(sessionId)
  // A closed draft is opened from here, so it brings the button back. The dialog outlasts any setting made in it.
  return (
    <>
      {hasRepl && (isVisible || pending) && <Sparkle {...props} onOpenPage={setPage} />}
      {page && <SettingsDialog first={page} sessionId={sessionId} onClose={() => setPage(undefined)} />}
    </>
  )
}

function Sparkle({ onOpenPage, ...props }: ComposerProps & { onOpenPage(page: PageName): void }) {
  const { sessionId } = props
  const t = useText()
  const button = useRef<HTMLButtonElement>(null)
  const hoverTimer = useRef<ReturnType<typeof setTimeout>>()
  const [openedBy, setOpenedBy] = useState<'hover' | 'press'>()
  const [isRevising, setRevising] = useState(false)
  const [refusal, setRefusal] = useState<unknown>()
  const hasBindings = useFeature('userBindingsEnabled')
  const status = useStatus(sessionId)
  const { data, error } = useGlobals(sessionId, hasBindings && openedBy !== undefined)
  const entries = data?.entries.map(({ entry }) => entry) ?? []
  const pending = usePendingDraft(sessionId)

  // biome-ignore lint/correctness/useExhaustiveDependencies: the focused item is gone when the list changes
  useEffect(() => {
    if (openedBy !== 'press') return
    // The menu cannot take the focus until it has been placed.
    const frame = requestAnimationFrame(() => openMenu()?.querySelector<HTMLElement>(ITEMS)?.focus())
    return () => cancelAnimationFrame(frame)
  }, [openedBy, isRevising])

  const close = () => {
    clearTimeout(hoverTimer.current)
    setOpenedBy(undefined)
    setRevising(false)
    setRefusal(undefined)
  }
  const leaveFor = (next: () => void) => () => {
    close()
    button.current?.focus()
    next()
  }
  /** What is in the message box already becomes the request. */
  const compose = (command: string) =>
    leaveFor(() =>
      rewriteMessage(props, button.current, (text) => `/binding ${command} ${text.replace(COMMAND, '')}`),
    )
  const reviewDraft = () => closedDrafts.set(closedDrafts.get().filter((id) => id !== pending?.requestId))

  const actions = new Map<string, () => unknown>()
  const item = (id: string, label: ReactNode, act: () => unknown, icon?: ReactNode): MenuEntry => {
    actions.set(id, act)
    return { id, icon, label: <span className="cl cl-menu-label">{label}</span> }
  }
  const note = (id: string, text: string): MenuEntry => ({ type: 'label', id, text })
  const toggle = ({ id, enabled }: Entry) =>
    setEnabled(id, !enabled).then(() => setRefusal(undefined), setRefusal)
  const problem = refusal ?? error

  const items = [
    note('title', isRevising ? t.reviseWhich : t.bindingsForAll),
    ...(problem ? [note('problem', `⚠ ${messageOf(problem)}`)] : []),
    ...(entries.length === 0 && !problem ? [note('empty', data ? t.noBindings : t.loading)] : []),
    ...entries.map((entry) =>
      item(
        `entry ${entry.id}`,
        <EntryLabel entry={entry} choices={isRevising ? undefined : status} />,
        isRevising ? compose(`edit ${entry.id}`) : () => toggle(entry),
      ),
    ),
  ]
  const settings = item(
    'settings',
    t.cellarSettings,
    leaveFor(() => onOpenPage('settings')),
    <IconSettingsOutline16 />,
  )
  const footer = isRevising
    ? [item('back', t.back, () => setRevising(false), <IconChevronLeftOutline14 />)]
    : [
        ...(pending
          ? [item('draft', t.reviewDraft(pending.name), leaveFor(reviewDraft), <IconSparkle16 />)]
          : []),
        item('new', t.askForNew, compose('new'), <IconPlusOutline16 />),
        ...(entries.length > 0
          ? [item('revise', t.askForRevision, () => setRevising(true), <IconEditOutline16 />)]
          : []),
        item(
          'manage',
          t.manageBindings,
          leaveFor(() => onOpenPage('bindings')),
          <IconListPenOutline16 />,
        ),
        settings,
      ]

  const onKeyDown = (event: KeyboardEvent) => {
    if (!openedBy) return
    if (event.key === 'Escape' || event.key === 'Tab') {
      close()
      button.current?.focus()
    } else moveFocus(event, ITEMS, 'vertical', openMenu())
  }
  const anchor = (
    <button
      ref={button}
      type="button"
      className="cl-icon-button"
      aria-label={t.cellarMenu}
      aria-haspopup="menu"
      aria-expanded={openedBy !== undefined}
      onClick={() => (openedBy === 'press' ? close() : setOpenedBy('press'))}
      onPointerEnter={({ pointerType }) => {
        if (pointerType === 'mouse')
          hoverTimer.current = setTimeout(() => setOpenedBy((by) => by ?? 'hover'), HOVER_DELAY_MS)
      }}
      onPointerDown={() => clearTimeout(hoverTimer.current)}
      onPointerLeave={() => clearTimeout(hoverTimer.current)}
    >
      <IconSparkle16 />
    </button>
  )
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys that bubble out of the menu's portal
    <span className="cl cl-sparkle" onKeyDown={onKeyDown}>
      <Menu
        portal
        dense
        side="top"
        open={openedBy !== undefined}
        closeOnPointerLeave={openedBy === 'hover'}
        anchor={anchor}
        // A new function each time has the menu placed again, as its list grows or shrinks.
        getAnchorRect={() => button.current?.getBoundingClientRect() ?? null}
        items={hasBindings ? items : [settings]}
        footer={hasBindings ? footer : undefined}
        onSelect={(id) => {
          // The list may shrink from under the pointer, which must not close it.
          setOpenedBy('press')
          actions.get(id)?.()
        }}
        onClose={close}
      />
      {pending && (
        <button
          type="button"
          className="cl-sparkle-badge"
          aria-label={t.reviewDraft(pending.name)}
          title={t.reviewDraft(pending.name)}
          onClick={reviewDraft}
        >
          1
        </button>
      )}
    </span>
  )
}

function EntryLabel({
  entry: { id, name, purpose, enabled },
  choices,
}: {
  entry: Entry
  choices: Choices | undefined
}) {
  const t = useText()
  const isUsedHere =
    choices?.use.includes(id) || (enabled && !choices?.skip.includes(id) && !choices?.withdrawn)
  return (
    <>
      <span className="cl-grow cl-menu-entry">
        <code className="cl-clip">{name}</code>
        {purpose && <span className="cl-hint cl-clip">{purpose}</span>}
      </span>
      {choices && isUsedHere !== enabled && (
        <Tag tone="warning">{isUsedHere ? t.usedHere : t.skippedHere}</Tag>
      )}
      {choices && (
        <span className="cl-switch" data-on={enabled} role="img" aria-label={enabled ? t.on : t.off} />
      )}
    </>
  )
}
