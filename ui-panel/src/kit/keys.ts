import type { KeyboardEvent } from 'react'

const ARROWS = { horizontal: ['ArrowLeft', 'ArrowRight'], vertical: ['ArrowUp', 'ArrowDown'] }

/** Moves the focus among the items under `root` for an arrow, Home or End, and gives the item reached. */
export function moveFocus(
  event: KeyboardEvent,
  selector: string,
  direction: keyof typeof ARROWS,
  root: Element | null = event.currentTarget,
): HTMLElement | undefined {
  const items = [...(root?.querySelectorAll<HTMLElement>(selector) ?? [])]
  const at = items.indexOf(event.target as HTMLElement)
  const move = [...ARROWS[direction], 'Home', 'End'].indexOf(event.key)
  if (at < 0 || move < 0) return undefined
  event.preventDefault()
  const item = items.at([at - 1, (at + 1) % items.length, 0, -1][move] ?? at)
  item?.focus()
  return item
}
