// Runs commands against an entry's unsaved source, with variables of their own.
import {
  IconPlayOutline16,
  IconRefreshOutline16,
  IconStopFill16,
  IconTrashOutline16,
  StateDot,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { useCallback, useEffect, useRef, useState } from 'react'
import { messageOf } from '../../../dsh-plugin/src/errors.ts'
import { CodeEditor } from '../editor/CodeEditor.tsx'
import { Highlighted } from '../kit/Code.tsx'
import { IconButton } from '../kit/controls.tsx'
import { type ConsoleAnswer, call, type EntryInput } from '../route.ts'
import { useText } from '../text/index.ts'
import { reasonsOf } from './globals.ts'

const HISTORY_ITEMS = 40
const SHOWN_CHARS = 20_000

interface Output {
  logs?: string
  value?: string
  error?: string
  /** It began without the variables of the commands before it. */
  isFresh?: boolean
}

interface Command {
  id: string
  code: string
  output?: Output
}

/** `crypto.randomUUID` is missing on a page that is served without TLS from another machine. */
const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join('-')

export function Console({
  entry,
  sessionId,
  hidden,
}: {
  entry: EntryInput
  sessionId: string | undefined
  hidden: boolean
}) {
  const t = useText()
  const [commands, setCommands] = useState<Command[]>([])
  const [code, setCode] = useState('')
  const [recalled, setRecalled] = useState<number>()
  const [consoleId, setConsoleId] = useState<string>()
  const log = useRef<HTMLOListElement>(null)
  const isRunning = commands.some(({ output }) => !output)

  // A console ends when it is let go of, for whatever reason. The next command gets a new one.
  useEffect(() => {
    if (consoleId === undefined) return
    // If this is lost, the server ends the console once it has been idle.
    const end = () => void call('console.end', { consoleId }, { keepalive: true }).catch(() => undefined)
    window.addEventListener('pagehide', end)
    return () => {
      window.removeEventListener('pagehide', end)
      end()
    }
  }, [consoleId])
  const reset = useCallback(() => setConsoleId(undefined), [])
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of the source ends the console
  useEffect(reset, [entry.source])
  // biome-ignore lint/correctness/useExhaustiveDependencies: the newest output comes into view
  useEffect(() => void log.current?.scrollTo({ top: log.current.scrollHeight }), [commands, hidden])

  const run = async () => {
    if (isRunning || !code.trim()) return
    const id = randomId()
    const target = consoleId ?? id
    setConsoleId(target)
    setCommands((earlier) => [...earlier, { id, code }].slice(-HISTORY_ITEMS))
    setCode('')
    setRecalled(undefined)
    const output = await call('console.run', { sessionId, consoleId: target, entry, code }).then(
      outputOf,
      (error) => ({
        error: messageOf(error),
      }),
    )
    setCommands((all) => all.map((one) => (one.id === id ? { ...one, output } : one)))
  }
  /** The arrows walk the history only while that would lose nothing that was typed. */
  const recall = (step: number) => () => {
    const at = recalled ?? commands.length
    if (code !== (commands[at]?.code ?? '') || at + step < 0 || at + step > commands.length) return false
    setRecalled(at + step)
    setCode(commands[at + step]?.code ?? '')
    return true
  }

  return (
    <div className="cl-console" hidden={hidden}>
      <div className="cl-row cl-console-tools">
        <IconButton label={t.resetConsole} disabled={consoleId === undefined} onClick={reset}>
          <IconRefreshOutline16 size={14} />
        </IconButton>
        <IconButton
          label={t.clearConsole}
          disabled={commands.length === 0}
          onClick={() => setCommands(commands.filter(({ output }) => !output))}
        >
          <IconTrashOutline16 size={14} />
        </IconButton>
      </div>
      <ol ref={log} role="log" aria-label={t.panes.console}>
        {commands.length === 0 && <li className="cl-hint">{t.consoleHint}</li>}
        {commands.map(({ id, code, output }, index) => (
          <li key={id}>
            {index > 0 && output?.isFresh && <p className="cl-console-fresh cl-hint">{t.consoleFresh}</p>}
            <pre data-sign="›">
              <Highlighted code={code} />
            </pre>
            {!output && <StateDot state="ongoing" />}
            {output?.logs && <pre className="cl-console-logs">{cut(output.logs)}</pre>}
            {output?.value !== undefined && <pre data-sign="‹">{cut(output.value)}</pre>}
            {output?.error && <pre className="cl-console-error">{cut(output.error)}</pre>}
          </li>
        ))}
      </ol>
      <div className="cl-row">
        <CodeEditor
          isPrompt
          label={t.command}
          hint={t.commandHint}
          language="ts"
          value={code}
          onChange={setCode}
          keys={{ 'Mod-Enter': run, ArrowUp: recall(-1), ArrowDown: recall(1) }}
        />
        <IconButton
          label={isRunning ? t.stop : t.run}
          disabled={!isRunning && !code.trim()}
          onClick={isRunning ? reset : run}
        >
          {isRunning ? <IconStopFill16 size={14} /> : <IconPlayOutline16 />}
        </IconButton>
      </div>
    </div>
  )
}

function outputOf(answer: ConsoleAnswer): Output {
  if (!answer.ran) return { error: reasonsOf(answer.report) }
  const { logs, text, value, error } = answer.result
  const compact = JSON.stringify(value)
  const json = compact?.length > 60 ? JSON.stringify(value, null, 2) : compact
  return { logs: logs.join('\n'), value: text ?? json, error: error?.message, isFresh: answer.fresh }
}

function cut(text: string): string {
  return text.length > SHOWN_CHARS
    ? `${text.slice(0, SHOWN_CHARS / 2)}\n⋯\n${text.slice(-SHOWN_CHARS / 2)}`
    : text
}
