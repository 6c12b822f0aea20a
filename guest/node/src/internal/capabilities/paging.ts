// Cuts search results into pages that fit a budget of bytes.

import { crc32, utf8Length } from 'cellar:native'
import { type Contract, symbolOf } from './catalog'

interface Page {
  matches: { symbol: string; contract: Contract }[]
  /** Contracts that no page of this budget could hold. */
  oversized: { symbol: string; bytes: number }[]
  total: number
  remaining: number
  cursor: string | null
  budgetBytes: number
  usedBytes: number
  unit: 'utf8-json-bytes'
}

interface PageRequest {
  budgetBytes: number
  limit: number
  cursor: unknown
}

const sizeOf = (value: unknown) => utf8Length(JSON.stringify(value))

export function pageOf(found: Contract[], { budgetBytes, limit, cursor }: PageRequest): Page {
  // A cursor is a place in one list of results, so it carries that list's checksum.
  const checksum = crc32(found.map(symbolOf).join(), 0).toString(36)
  const cursorAt = (place: number) => `${checksum}-${place}`
  const start = cursor == null ? 0 : found.findIndex((_, place) => cursorAt(place) === cursor)
  if (start < 0) throw new TypeError('the cursor is not from this query, or the tools have changed')

  const measured = (matches: Page['matches'], oversized: Page['oversized'], end: number): Page => {
    const page: Page = {
      matches,
      oversized,
      total: found.length,
      remaining: found.length - end,
      cursor: end < found.length ? cursorAt(end) : null,
      budgetBytes,
      usedBytes: 0,
      unit: 'utf8-json-bytes',
    }
    // The count includes its own digits.
    const others = sizeOf(page) - 1
    page.usedBytes = others + String(others + String(others).length).length
    return page
  }
  const fits = ({ usedBytes }: Page) => usedBytes <= budgetBytes

  let page = measured([], [], start)
  for (const [index, contract] of found.slice(start, start + limit).entries()) {
    const end = start + index + 1
    const match = { symbol: symbolOf(contract), contract }
    const alone = measured([match], [], end)
    const longer = fits(alone)
      ? measured([...page.matches, match], page.oversized, end)
      : measured(page.matches, [...page.oversized, { symbol: match.symbol, bytes: alone.usedBytes }], end)
    // Every page moves on, even past a name that is longer than the budget.
    if (!fits(longer) && index > 0) break
    page = longer
  }
  return page
}
