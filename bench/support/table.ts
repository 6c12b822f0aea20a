// Figures, targets and the Markdown table that shows them.

/** The keys are the column headings. */
export type Row = Record<string, string>

export function printTable(rows: Row[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))].map((heading) => {
    const cells = rows.map((row) => row[heading] ?? '')
    const width = Math.max(3, heading.length, ...cells.map((cell) => cell.length))
    return [heading, '-'.repeat(width), ...cells].map((cell) => cell.padEnd(width))
  })
  for (let line = 0; line < rows.length + 2; line++) {
    console.log(`| ${columns.map((column) => column[line]).join(' | ')} |`)
  }
}

function figure(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 })
}

export function ms(milliseconds: number): string {
  return `${figure(milliseconds)} ms`
}

export function mb(bytes: number): string {
  return `${figure(bytes / 1e6)} MB`
}

/** Words for Cellar's time divided by its peer's. */
export function relative(ratio: number): string {
  return ratio <= 1 ? `${figure(1 / ratio)}x faster` : `${figure(ratio)}x slower`
}

export function target(goal: string, met: boolean): Row {
  return { Target: goal, Met: met ? 'yes' : 'NO' }
}

/** The columns that compare a ratio of times with the highest one allowed. */
export function ratioTarget(ratio: number, highest: number): Row {
  return {
    Ratio: relative(ratio),
    ...target(highest === 1 ? 'no slower' : relative(highest), ratio <= highest),
  }
}
