/** DSH's `!!js` expressions stay text. The parser is loaded late, since most runs need none. */
export async function parseYaml(text: string): Promise<unknown> {
  const { parse } = await import('yaml')
  return parse(text, { logLevel: 'error', prettyErrors: false })
}
