// What the panel uses of DSH's client. The package with these types is not published.
import type { ComponentType } from 'react'

export interface ClientContext {
  effect(start: () => () => void): void
  locale: {
    getSnapshot(): { active: string }
    subscribe(listener: () => void): () => void
  }
  slots: {
    /** Calls `fill` whenever the slot exists, until the result is called. */
    inject(name: string, fill: () => () => void): () => void
    register(options: SlotOptions, view: ComponentType<never>): () => void
  }
}

export interface SlotOptions {
  name: string
  id?: string
  key?: string
  order?: number
  label?: () => string
}

interface SessionList {
  current?: string
  byId: Record<string, { agentPreset?: string; running: boolean } | undefined>
}

export interface RootProps {
  useSessions<T>(select: (list: SessionList) => T): T
}

export interface SessionProps extends RootProps {
  sessionId: string
}

export interface ComposerProps extends SessionProps {
  input: { draft: string }
  inputActions: { setDraft(text: string): void }
}

export type ToolCall =
  | { argsRaw: string }
  | {
      kind: 'tool-result'
      call: { argsRaw: string } | null
      content: { type: string; text?: string }[]
      isError: boolean
      meta?: unknown
      time: number
      callTime: number | null
    }

export interface ToolCardProps extends SessionProps {
  callId: string
  toolName: string
  block: ToolCall
  /** Opens the call in DSH's trajectory. */
  inspect?(): void
}

/** DSH 0.1.5 renamed the preset. */
const REPL_PRESETS = ['code', 'ptc']

export function useHasRepl({ sessionId, useSessions }: SessionProps): boolean {
  return useSessions(({ byId }) => REPL_PRESETS.includes(byId[sessionId]?.agentPreset ?? ''))
}

/** Puts the caret in the message box that shares a card with `control`. */
export function focusComposer(control: Element | null): void {
  const box = ':is(textarea, [contenteditable=true])'
  control?.closest(`:has(${box})`)?.querySelector<HTMLElement>(box)?.focus()
}
