// A value's preview, which is in the notation of Node's `inspect`, in colour.

const TOKENS = {
  string: /'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?|`(?:\\.|[^`\\])*`?/,
  function: /\[(?:\w*Function|class|Getter|Setter|Proxy)\b[^\]]*\]/,
  constant: /(?<![\w$:.-])(?:-?\d[\d.]*(?:e[+-]\d+)?n?|true|false|null|undefined|NaN|-?Infinity)(?![\w$:-])/,
}
const KINDS = Object.keys(TOKENS)
const TOKEN = new RegExp(
  Object.values(TOKENS)
    .map(({ source }) => `(${source})`)
    .join('|'),
)

export function Preview({ text, className = '' }: { text: string; className?: string }) {
  // A split gives the text before each match, and then one item for each group.
  const parts = text.split(TOKEN).map((part, index) => {
    const kind = KINDS[(index % (KINDS.length + 1)) - 1]
    return kind && part ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: tokens have no identity, and never move
      <span key={index} className={`cl-${kind}`}>
        {part}
      </span>
    ) : (
      part
    )
  })
  return (
    <code className={`cl-preview ${className}`} title={text}>
      {parts}
    </code>
  )
}
