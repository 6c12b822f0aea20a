import { type InspectOptions, inspect, kindOf, stringWidth } from 'cellar:native'

type Column = [heading: string, cells: (string | undefined)[]]

const isObject = (value: unknown): value is Record<string, unknown> => Object(value) === value

function draw(columns: Column[]): string {
  const height = Math.max(...columns.map(([, cells]) => cells.length))
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((width: number, cell) => Math.max(width, stringWidth(cell ?? '')), stringWidth(heading)),
  )
  const rule = (left: string, middle: string, right: string) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right
  const row = (cells: string[]) =>
    `│ ${cells.map((cell, index) => cell + ' '.repeat(widths[index] - stringWidth(cell))).join(' │ ')} │`
  const body = Array.from({ length: height }, (_, index) =>
    row(columns.map(([, cells]) => cells[index] ?? '')),
  )
  const head = row(columns.map(([heading]) => heading))
  return [rule('┌', '┬', '┐'), head, rule('├', '┼', '┤'), ...body, rule('└', '┴', '┘')].join('\n')
}

function columnsOfRecords(
  data: object,
  wanted: string[] | undefined,
  show: (value: unknown) => string,
): Column[] {
  const keys = Object.keys(data)
  const fields: Record<string, string[]> = Object.create(null)
  const primitives: string[] = []
  keys.forEach((key, row) => {
    const item: unknown = Reflect.get(data, key)
    if (!isObject(item) && wanted === undefined) {
      primitives[row] = show(item)
      return
    }
    for (const field of wanted ?? Object.keys(item as object)) {
      fields[field] ??= []
      fields[field][row] = isObject(item) && Object.hasOwn(item, field) ? show(item[field]) : ''
    }
  })
  const columns: Column[] = [['(index)', keys], ...Object.entries(fields)]
  return primitives.length > 0 ? [...columns, ['Values', primitives]] : columns
}

/** The text of `console.table`. */
export function formatTable(
  data: object,
  wanted: string[] | undefined,
  options: InspectOptions | undefined,
): string {
  const show = (value: unknown) => {
    const isList = Array.isArray(value) || kindOf(value) === 'TypedArray'
    const isWide = typeof value === 'object' && value !== null && !isList && Object.keys(value).length > 2
    return inspect(value, { depth: isWide ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options })
  }
  const kind = kindOf(data)
  if (kind !== 'Map' && kind !== 'Set' && kind !== 'MapIterator' && kind !== 'SetIterator') {
    return draw(columnsOfRecords(data, wanted, show))
  }
  // Only its description tells an iterator over entries from one over values that are pairs.
  const hasKeys =
    kind === 'Map' || (kind === 'MapIterator' && inspect(data, { depth: 0 }).includes('Entries]'))
  const items = [...(data as Iterable<unknown[]>)]
  const index: Column = ['(iteration index)', items.map((_, position) => show(position))]
  if (!hasKeys) return draw([index, ['Values', items.map(show)]])
  return draw([
    index,
    ['Key', items.map(([key]) => show(key))],
    ['Values', items.map(([, value]) => show(value))],
  ])
}
