// The panel's adapter layer: all that it uses of DSH's client, but for the look of DSH's components.
// The package with these types is not published.
import type { ComponentType } from 'react'

export const inject = ['slots', 'locale']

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

type ToolCall =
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

interface Source {
  subscribe(listener: () => void): () => void
}

/** Gives what the panel does to DSH's page. All of it ends when the plugin is unloaded. */
export function pageOf(ctx: ClientContext) {
  const follow = (source: Source, update: () => void) => {
    update()
    ctx.effect(() => source.subscribe(update))
  }
  return {
    followLanguage: (use: (language: string) => void) =>
      follow(ctx.locale, () => use(ctx.locale.getSnapshot().active)),

    /** Keeps the view in its slot while `isWanted`, which is asked again when `source` changes. */
    seat(options: SlotOptions, view: ComponentType<never>, source: Source, isWanted: () => boolean): void {
      let leave: (() => void) | undefined
      follow(source, () => {
        if (isWanted()) {
          leave ??= ctx.slots.inject(options.name, () => ctx.slots.register(options, view))
        } else {
          leave?.()
          leave = undefined
        }
      })
    },

    listen<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => unknown): void {
      ctx.effect(() => {
        window.addEventListener(type, listener)
        return () => window.removeEventListener(type, listener)
      })
    },
  }
}

/** DSH 0.1.5 renamed the preset. */
const REPL_PRESETS = ['code', 'ptc']

export function useHasRepl({ sessionId, useSessions }: SessionProps): boolean {
  return useSessions(({ byId }) => REPL_PRESETS.includes(byId[sessionId]?.agentPreset ?? ''))
}

export function useIsWorking({ sessionId, useSessions }: SessionProps): boolean {
  return useSessions(({ byId }) => byId[sessionId]?.running ?? false)
}

export function useOpenSessionId({ useSessions }: RootProps): string | undefined {
  return useSessions(({ current }) => current)
}

/** Changes the text in the message box that shares a card with `control`, and puts the caret there. */
export function rewriteMessage(
  { input, inputActions }: ComposerProps,
  control: Element | null,
  change: (text: string) => string,
): void {
  inputActions.setDraft(change(input.draft))
  const box = ':is(textarea, [contenteditable=true])'
  control?.closest(`:has(${box})`)?.querySelector<HTMLElement>(box)?.focus()
}

export interface CallRecord {
  /** The arguments, as the model wrote them. */
  request: string
  /** Absent while the call runs. */
  result?: { text: string; isError: boolean; meta: unknown; elapsedMs?: number }
}

export function recordOf(block: ToolCall): CallRecord {
  if (!('kind' in block)) return { request: block.argsRaw }
  const { call, content, isError, meta, time, callTime } = block
  const text = content.flatMap((part) => part.text ?? []).join('\n')
  const elapsedMs = callTime ? time - callTime : undefined
  return { request: call?.argsRaw ?? '', result: { text, isError, meta, elapsedMs } }
}

const FAILURE_PREFIX = /^Error: code run failed \(([\w-]+)\): /
/** What DSH puts in place of a result when a cancel comes before or after the cell. */
const CANCELLED = /^Error: tool call aborted/
const NO_OUTPUT = '(run_code completed with no output)'

/** Takes DSH's own words off the result of a `run_code` call. */
export function cellOutput(text: string, hasFailed: boolean): { output: string; wasStopped: boolean } {
  if (!hasFailed) return { output: text === NO_OUTPUT ? '' : text, wasStopped: false }
  const kind = FAILURE_PREFIX.exec(text)?.[1]
  const wasStopped = kind === 'abort' || kind === 'timeout' || CANCELLED.test(text)
  return { output: text.replace(FAILURE_PREFIX, ''), wasStopped }
}
