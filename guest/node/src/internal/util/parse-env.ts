import { validateString } from '../validate'

/** A name, and then a value in any of three quotes, or else one that ends at a comment. */
const assignment = /^[ \t]*(?:export +)?([^=\n#][^=\n]*)=[ \t]*(?:(["'`])([\s\S]*?)\2|([^#\n]*)).*/gm

/** The variables of a `.env` file, by name. */
export function parseEnv(content: unknown): Record<string, string> {
  validateString(content, 'content')
  const variables = new Map<string, string>()
  for (const [, written, quote, quoted, bare] of content.replaceAll('\r', '').matchAll(assignment)) {
    const name = written.trim()
    if (name === '' || name[0] === '#') continue
    variables.set(name, quote === '"' ? quoted.replaceAll('\\n', '\n') : (quoted ?? bare.trim()))
  }
  return Object.fromEntries([...variables].sort(([a], [b]) => (a < b ? -1 : 1)))
}
