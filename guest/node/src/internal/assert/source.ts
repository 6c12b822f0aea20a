// Finds the text of the call that failed, for the message of `assert.ok`.

import { readText } from 'cellar:native'
import { callersOf } from '../callers'
import { fileURLToPath } from '../url/file'

const parenthesisOrString = /(["'`])(?:\\.|(?!\1).)*\1|[()]/g

function lineAt(file: string, number: number): string | undefined {
  try {
    return readText(file.startsWith('file:') ? fileURLToPath(file) : file, 'utf8').split('\n', number)[
      number - 1
    ]
  } catch {
    // A cell is no file, and a file may be gone.
    return undefined
  }
}

/** Of a call that spans lines, only the first is given. */
export function sourceOfCall(callee: object): string | undefined {
  const [site] = callersOf(callee, 1)
  const file = site?.getFileName()
  const line = file && /^(file:|\/|\w:)/.test(file) ? lineAt(file, site.getLineNumber() ?? 0) : undefined
  if (line === undefined) return undefined
  // The column is that of the last name in `a.b.c(…)`.
  let start = (site.getColumnNumber() ?? 1) - 1
  while (start > 0 && /[\p{ID_Continue}$.]/u.test(line[start - 1])) start--
  const rest = line.slice(start)
  let depth = 0
  for (const { 0: token, index } of rest.matchAll(parenthesisOrString)) {
    if (token === '(') depth++
    else if (token === ')' && --depth === 0) return rest.slice(0, index + 1)
  }
  return rest.trimEnd()
}
