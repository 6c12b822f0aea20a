// DSH's modal, with the keyboard handling that it leaves to its owner.
import { Button, Modal } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { useText } from '../text/index.ts'

const TAB_STOPS =
  ':is(button, input, textarea, [contenteditable=true], [tabindex]):not(:disabled, [tabindex="-1"])'

export function Dialog({ children, ...props }: Omit<ComponentProps<typeof Modal>, 'open' | 'closeLabel'>) {
  const t = useText()
  const body = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const opener = document.activeElement
    body.current?.focus()
    return () => (opener instanceof HTMLElement ? opener.focus() : undefined)
  }, [])

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Escape') {
      // Every open modal of DSH listens on the document, so one key would close them all.
      event.stopPropagation()
      props.onClose()
    } else if (event.key === 'Tab' && !event.defaultPrevented) {
      event.stopPropagation()
      const stops = [
        ...(body.current?.closest('[role=dialog]')?.querySelectorAll<HTMLElement>(TAB_STOPS) ?? []),
      ].filter((stop) => stop.offsetParent)
      if (event.shiftKey) stops.reverse()
      if (event.target !== stops.at(-1)) return
      event.preventDefault()
      stops[0]?.focus()
    }
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys that bubble out of the modal's portal
    <span hidden onKeyDown={onKeyDown}>
      <Modal open closeLabel={t.close} {...props}>
        <div ref={body} tabIndex={-1} className="cl cl-dialog-body">
          {children}
        </div>
      </Modal>
    </span>
  )
}

export interface Question {
  title: string
  detail: string
  /** The label of the button that agrees. */
  action: string
}

/** Gives a function that asks the user, and the element that shows its question. */
export function useConfirm(): [(question: Question) => Promise<boolean>, ReactNode] {
  const t = useText()
  const [open, setOpen] = useState<Question & { resolve(agreed: boolean): void }>()
  const ask = (question: Question) => new Promise<boolean>((resolve) => setOpen({ ...question, resolve }))
  const answer = (agreed: boolean) => () => {
    setOpen(undefined)
    open?.resolve(agreed)
  }
  const dialog = open && (
    <Dialog
      title={open.title}
      className="cl-question"
      onClose={answer(false)}
      footer={
        <>
          <Button variant="outline" onClick={answer(false)}>
            {t.cancel}
          </Button>
          <Button variant="primary" onClick={answer(true)}>
            {open.action}
          </Button>
        </>
      }
    >
      <p>{open.detail}</p>
    </Dialog>
  )
  return [ask, dialog]
}
