import { inspect } from 'node:util'

const strings = [
  '',
  "it's",
  `it's "x"`,
  'it\'s "x" `y`',
  'back\\slash',
  '\b\t\n\v\f\r',
  '\0\x1b\x7f\x9f\xa0',
  'é中😀',
  '\ud83d',
  'a\udc00b',
  'x'.repeat(90),
  'short\nlines',
  'a line of ordinary length\n'.repeat(5),
]
for (const text of strings) {
  console.log(inspect(text))
  console.log(inspect({ text }))
  console.log(inspect({ [text]: 1 }))
}

console.log(inspect('x'.repeat(10_005)).slice(-40))
for (const maxStringLength of [0, 5, 6, null]) console.log(inspect(['abcdef'], { maxStringLength }))

// Columns are aligned by width on screen.
for (const unit of ['中', '한', 'ｱ', '😀', 'e\u0301']) {
  console.log(inspect(Array.from({ length: 20 }, (_, i) => unit.repeat(1 + (i % 4)))))
}
