export type Edit = [mark: '+' | '-' | ' ', line: string]

/**
 * A shortest edit script, by Myers's algorithm. `+` lines are only in `actual` and `-` lines only
 * in `expected`.
 */
export function diffLines(
  actual: string[],
  expected: string[],
  same: (a: string, b: string) => boolean,
): Edit[] {
  interface Path {
    /** How many lines of each side are used up. */
    x: number
    y: number
    previous?: Path
    mark?: '+' | '-'
  }

  function slide(path: Path): Path {
    while (path.x < actual.length && path.y < expected.length && same(actual[path.x], expected[path.y])) {
      path.x++
      path.y++
    }
    return path
  }

  // The furthest path on each diagonal, from the one with most of `expected` to the one with least.
  let paths = [slide({ x: 0, y: 0 })]
  const isComplete = ({ x, y }: Path) => x >= actual.length && y >= expected.length
  while (!paths.some(isComplete)) {
    const last = paths
    paths = Array.from({ length: last.length + 1 }, (_, index) => {
      const [left, above] = [last[index - 1], last[index]]
      return left === undefined || (above !== undefined && left.x < above.x)
        ? slide({ x: above.x, y: above.y + 1, previous: above, mark: '-' })
        : slide({ x: left.x + 1, y: left.y, previous: left, mark: '+' })
    })
  }

  const edits: Edit[] = []
  for (let path = paths.find(isComplete); path !== undefined; path = path.previous) {
    const { previous, mark } = path
    const start = previous ? previous.x + (mark === '+' ? 1 : 0) : 0
    for (let x = path.x - 1, y = path.y - 1; x >= start; x--, y--) {
      // Of two lines that differ by a comma, the one with the comma reads better.
      edits.push([' ', actual[x].endsWith(',') ? actual[x] : expected[y]])
    }
    if (previous && mark) edits.push([mark, mark === '+' ? actual[previous.x] : expected[previous.y]])
  }
  return edits.reverse()
}
