// The session's REPL tab.
import { StateDot } from '@deepseek-ai/dsh-client-ui-primitives'
import { type RefObject, useLayoutEffect, useRef, useState } from 'react'
import { DraftHistory, useDrafts } from '../bindings/drafts.tsx'
import { Workbench } from '../bindings/Workbench.tsx'
import type { SessionProps } from '../dsh.ts'
import { FilePage } from '../files/FilePage.tsx'
import { Segments } from '../kit/controls.tsx'
import { useFeature } from '../settings/state.ts'
import { Store, useStore } from '../store.ts'
import { useText } from '../text/index.ts'
import { bytes } from '../text/numbers.ts'
import { useWatchedStatus } from './status.ts'
import { Timeline, useHistory } from './Timeline.tsx'
import { Variables } from './Variables.tsx'

/** From this width, the timeline stands beside the variables. */
const WIDE_PX = 820

const chosenPage = new Store<'variables' | 'timeline' | 'bindings' | 'drafts' | 'files'>('variables')

export function ReplTab(props: SessionProps) {
  const { sessionId } = props
  const t = useText()
  const root = useRef<HTMLDivElement>(null)
  const isWide = useIsWide(root)
  const status = useWatchedStatus(props)
  const history = useHistory(sessionId)
  const drafts = useDrafts(sessionId)
  const choices = {
    variables: isWide ? t.session : t.variables,
    timeline: !isWide && t.timeline,
    bindings: useFeature('userBindingsEnabled') && t.globalBindings,
    drafts: drafts.length > 0 && t.drafts,
    files: t.files,
  }
  const chosen = useStore(chosenPage)
  const page = choices[chosen] ? chosen : 'variables'
  const isOfSession = page === 'variables' || page === 'timeline'
  return (
    // The attribute has DSH give the view the whole height, and float the message box over it.
    <div ref={root} className="cl cl-tab cl-pages" data-conversation-composer-overlay="">
      <div className="cl-row cl-wrap">
        <Segments label="REPL" choices={choices} value={page} onChange={chosenPage.set} />
        <div className="cl-row cl-push cl-hint cl-usage">
          {status?.running && (
            <span className="cl-row" role="status">
              <StateDot state="ongoing" />
              {t.cellRunning}
            </span>
          )}
          {isOfSession && history.data && history.data.memoryBytes > 0 && (
            <>
              <span>
                {t.memory} <b>{bytes(history.data.memoryBytes)}</b>
              </span>
              <span>
                {t.onDisk} <b>{bytes(history.data.storedBytes)}</b>
              </span>
            </>
          )}
        </div>
      </div>
      <div className="cl-page" key={`${sessionId} ${page}`}>
        {isOfSession && (
          <div className="cl-session">
            {page === 'variables' && <Variables sessionId={sessionId} />}
            {(page === 'timeline' || isWide) && <Timeline sessionId={sessionId} history={history} />}
          </div>
        )}
        {page === 'bindings' && <Workbench sessionId={sessionId} />}
        {page === 'drafts' && <DraftHistory drafts={drafts} />}
        {page === 'files' && <FilePage sessionId={sessionId} />}
      </div>
    </div>
  )
}

function useIsWide(element: RefObject<HTMLElement>): boolean {
  const [isWide, setWide] = useState(false)
  useLayoutEffect(() => {
    const target = element.current
    if (!target) return
    const measure = () => setWide(target.clientWidth >= WIDE_PX)
    const observer = new ResizeObserver(measure)
    observer.observe(target)
    measure()
    return () => observer.disconnect()
  }, [element])
  return isWide
}
