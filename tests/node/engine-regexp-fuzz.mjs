// Seeded regular expressions, under each set of flags that changes how they are read.

import { batches, below, pick, some } from '../common/fuzzing.mjs'

const words = (text) => text.split(' ')
const LETTERS = [...'aabbAsSkKi1_-. \néÉß中😀', '\u017f', '\u212a', '\u0131', '\ud83d']
const ESCAPES = words(
  String.raw`\w \W \d \D \s \S \. \- \n \x41 \u00e9 \u017f \uD83D\uDE00 \uD83D \u{1F600} \cJ \p{Lu} \P{Ll} \p{L}`,
)
const RANGES = words(
  String.raw`a-z A-Z 0-9 \u0080-\uffff \u00c0-\u024f \uD800-\uDBFF\uDC00-\uDFFF \b ., & :; ^`,
)

function characterClass(depth) {
  const members = () => some(3, () => pick([pick(LETTERS), pick(ESCAPES), pick(RANGES)])).join('')
  const operands = () => [0, 1].map(() => characterClass(depth - 1)).join(pick(['', '--', '&&']))
  return `[${pick(['', '', '^'])}${depth > 0 && below(6) === 0 ? operands() : members()}]`
}

function term(depth) {
  const quantifier = pick(['', '', '', '*', '+', '?', '{2}', '{1,2}']) + pick(['', '', '', '?'])
  const simple = [
    () => pick(LETTERS) + quantifier,
    () => pick(ESCAPES) + quantifier,
    () => characterClass(1) + quantifier,
    () => pick(words(String.raw`^ $ \b \B \1 .`)),
  ]
  const nested = [
    () => `(${pick(['', '?:'])}${alternatives(depth - 1)})${quantifier}`,
    () => `(${pick(['', '?:'])}${alternatives(depth - 1)})${quantifier}`,
    () => `(${pick(words('?= ?! ?<= ?<!'))}${alternatives(depth - 1)})`,
  ]
  return pick(depth > 0 ? [...simple, ...nested] : simple)()
}

function alternatives(depth) {
  const sequence = () => [term(depth), ...some(1, () => term(depth))].join('')
  return below(4) === 0 ? `${sequence()}|${sequence()}` : sequence()
}

function input() {
  const flags = pick(['', 'i', 'i', 'ms', 'u', 'iu', 'v'])
  // V8 also tries between the halves of a surrogate pair, which the language forbids with these flags.
  const letters = /[uv]/.test(flags) ? LETTERS.filter((letter) => letter.length === 1) : LETTERS
  return [alternatives(2), flags, some(8, () => pick(letters)).join('')]
}

await batches(Number(process.env.BATCHES ?? 80), input, ([pattern, flags, text]) => [
  ...(new RegExp(pattern, `d${flags}`).exec(text)?.indices ?? []),
])
