const show = (...values) => console.log(JSON.stringify(values))
const patterns = [
  ['(?<year>\\d{4})-(\\d+)?', 'd', 'in 2024-'],
  ['(?<=\\$)\\d+(?!%)', '', '$5% $70'],
  ['(a)|(b)', '', 'b'],
  ['(?:(a)|b)*', '', 'ab'],
  ['(\\w)\\1', 'i', 'xaA'],
  ['^b.c$', 'ms', 'a\nb\nc'],
  ['\\p{Script=Han}+', 'u', 'é😀中文'],
  ['[\\p{L}--[a-z]]+', 'v', 'abÉÀ'],
  ['^.$', 'u', '😀'],
  ['^.$', '', '😀'],
  ['(?<n>a)|(?<n>b)', '', 'b'],
  ['(?i:a)b', '', 'AB Ab'],
  ['\\u212a', 'iu', 'k'],
  ['a{,2}]', '', 'a{,2}]'],
  ['(a*)*?b', '', 'aab'],
]
for (const [source, flags, text] of patterns) {
  const match = new RegExp(source, flags).exec(text)
  show(source, match, match?.index, match?.groups, match?.indices)
}

for (const pattern of [/a/g, /a/y, /a/]) {
  show(Array.from({ length: 4 }, () => [pattern.test('aab a'), pattern.lastIndex]))
}
for (const template of ['$1|$2|$3', '$<k>$<none>', '$$$&', "$`|$'", '$01$10$0']) {
  show('x a=1 y'.replace(/(?<k>\w)=(\d)/, template))
}
show('中a1b'.replace(/(?<d>\d)/g, (...args) => JSON.stringify(args)))
show('😀a'.replace(/(?:)/gu, '-'), 'aab'.replace(/a/gy, '-'), 'abc'.match(/x*/g))
show('a1b2'.split(/(\d)/), 'a\r\nb\n'.split(/\r?\n/), 'abc'.split(/(?:)/, 2), ''.split(/x/), ''.split(/(?:)/))
show(Array.from('😀a 中b'.matchAll(/[a-z]/g), (match) => match.index))

// Each evaluation of a literal has its own state.
const fresh = () => /a/g
show(fresh() === fresh(), fresh().test('a'), fresh().test('a'))
class Never extends RegExp {
  exec() {
    return null
  }
}
show('aa'.replace(new Never('a', 'g'), 'b'))

const log = '行 id=12345 ok\r\n'.repeat(20_000)
show(log.split(/\r?\n/).length, [...log.matchAll(/id=(\d+)/g)].length, log.replace(/\d+/g, 'n').length)

for (const [pattern, text] of [
  [/^(?:(?:\d*\.?){3})+$/, '1.2x'],
  [/^(([a-z]*)?\/?)*$/, 'ab/c.'],
  [/(?:(?:a*)+)+b/, 'aa'],
  [/^(?:(?:a|ab){2}c?)+$/, 'aabaab'],
]) {
  console.log('nested loops', pattern, pattern.exec(text))
}
console.log(
  'Ask this'.replace(/[\W_]+/gi, '-'),
  '👍🏽 👩‍💻'.replace(/\p{RGI_Emoji}/gv, '_'),
  // biome-ignore lint/suspicious/noUselessRegexBackrefs: a reference from inside its own group is the point
  /(1|\1)1/.test('1'),
)
