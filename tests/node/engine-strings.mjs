// Strings that share and grow their storage, in both widths, and the searches and regexes over them.

function ascii(value) {
  const unit = (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value).replace(/[^ -~]/g, unit)
}

const show = (label, value) => console.log(ascii(label), ascii(value))

function hashOf(text) {
  let hash = text.length
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0
  return hash
}

let seed = 1
function below(limit) {
  seed = (seed * 48271) % 2147483647
  return seed % limit
}
const pick = (choices) => choices[below(choices.length)]
const textOf = (alphabet, length) => Array.from({ length }, () => pick(alphabet)).join('')

// Appends write into spare room, which only one of the strings that share a prefix may take.
for (const first of ['a', 'é', '中']) {
  for (const second of ['b', '文']) {
    let trunk = first.repeat(100)
    for (let i = 0; i < 5; i++) trunk = `${i}${trunk}${i}`
    const branches = [trunk + second, `${trunk}x`, second + trunk, `y${trunk}`, trunk + trunk]
    const twigs = branches.flatMap((s) => [s + second, s.slice(0, -1) + second, second + s.slice(1)])
    show(`branches ${first}${second}`, [trunk, ...branches, ...twigs].map(hashOf))
  }
}

for (let round = 0; round < 12; round++) {
  const alphabet = pick(['ab', 'abé', 'abcdefgé中'])
  const strings = [textOf('ab', 90)]
  const piece = () => textOf(alphabet, below(6))
  const steps = [
    (s) => s + piece(),
    (s) => piece() + s,
    (s) => `${s}${piece()}${below(9)}`,
    (s) => `${piece()}${s}${piece()}`,
    (s) => s.concat(piece(), piece()),
    (s) => s.slice(below(9), s.length - below(9)),
    (s) => (s + pick(strings)).slice(-400),
  ]
  for (let i = 0; i < 200; i++) strings.push(pick(steps)(below(4) ? strings.at(-1) : pick(strings)))
  show(`family ${round}`, [hashOf(strings.join()), new Set(strings).size])
}

// The same text is one key, whatever its width and whoever owns its storage.
for (const text of ['', 'é', 'length', '12', 'a text that is long enough to be shared, café']) {
  const spellings = [text, `中${text}`.slice(1), `${text}.`.slice(0, -1), [...text].join('')]
  show(`spellings of ${text}`, [
    new Set(spellings).size,
    Object.keys(Object.fromEntries(spellings.map((s) => [s, 1]))),
    spellings.map((s) => [s === text, s < text, s > text, Number(s), s.toUpperCase(), text.indexOf(s)]),
  ])
}

// The bytes of these units also spell one another at odd offsets.
const STRADDLING = ['\u6100', '\u0061', '\u6161', '\u0000']
for (const alphabet of [STRADDLING, ['a', 'b'], ['a', 'é', 'ÿ', '\u01ff']]) {
  for (const length of [0, 7, 130, 300]) {
    const text = textOf(alphabet, length)
    const answers = Array.from({ length: 40 }, () => {
      const [needle, at] = [textOf(alphabet, below(5)), below(length + 4) - 2]
      const methods = ['indexOf', 'lastIndexOf', 'includes', 'startsWith', 'endsWith']
      return [methods.map((name) => text[name](needle, at)), text.split(needle), text.replaceAll(needle, '-')]
    })
    show(`searches in ${length} of ${alphabet}`, hashOf(JSON.stringify(answers)))
  }
}

for (const template of ['$$', '$&$&', "$`|$'", '$0$1$2$3', '$01$10$00', '$<x>$<y>', '$<x', '$', '中$']) {
  show(
    template,
    ['b', '', /(b)(z)?/, /(?<x>b)/g, /(?:)/g].map((pattern) => 'abcb'.replace(pattern, template)),
  )
}
show(
  'replacer arguments',
  'aé中'.replace(/(?<x>é)(z)?/, (...values) => JSON.stringify(values)),
)

for (const separator of [
  '',
  ',',
  undefined,
  /,/,
  /(,)|(;)/,
  /,*/,
  /,*?/,
  /(?:)/u,
  /(?=,)/,
  /$/,
  /^/m,
  /,/y,
]) {
  for (const text of ['', ',', ',a,,😀;\nb,']) {
    show(
      `split ${text} by ${separator}`,
      [undefined, 0, 2, -1].map((limit) => text.split(separator, limit)),
    )
  }
}

function uses(regex, text, lastIndex) {
  const actions = [
    () => {
      const found = regex.exec(text)
      return found && [found, found.index, found.groups, found.indices, found.indices?.groups]
    },
    () => regex.test(text),
    () => text.match(regex),
    () => text.search(regex),
    () => text.replace(regex, '[$&]'),
    () => text.split(regex),
    () => regex.global && [...text.matchAll(regex)].map((found) => found.index),
  ]
  return actions.map((action) => {
    regex.lastIndex = lastIndex
    return [action(), regex.lastIndex]
  })
}

for (const [regex, text] of [
  [/a/y, 'aaba'],
  [/a*/gy, 'aaba'],
  [/^a/gm, 'a\na\ra\u2028a'],
  [/^a|b/g, 'abab'],
  [/(?<=a)b|\bc/g, 'ab c'],
  [/(?<x>a)(?<y>z)?((b))/dg, '中ab'],
  [/é/gi, 'eÉé'],
  [/[ÿµ]/gi, 'ŸΜÿ'],
  [/k/giu, 'K\u212ak'],
  [/\s+/g, 'a\u00a0\u0085\ufeffb'],
  [/./gu, 'ab😀\ud83d'],
  [/./g, 'ab😀'],
  [/\ude00/g, 'ab😀'],
  [/\ude00/gu, 'ab😀\ude00'],
  [/(?:)/gv, 'ab😀'],
  [/\p{L}+/gu, 'é, 中文'],
  [/(\w)\1/gi, 'aAbb'],
]) {
  for (const lastIndex of [0, 1, 2, 99]) show(`${regex} from ${lastIndex}`, uses(regex, text, lastIndex))
}

// Random patterns try the skip to a likely first character against all that can stand in front.
const ATOMS = ['a', 'b', 'ab', 'A', 'é', '中', '.', '\\w', '\\W', '\\s', '\\d', '[ab]', '[^a]', '[é-中]']
const ASSERTIONS = ['^', '$', '\\b', '\\B']
const QUANTIFIERS = ['', '', '', '*', '+', '?', '*?', '+?', '{2}', '{0,2}']

function term(depth) {
  const choice = below(depth > 0 ? 9 : 6)
  if (choice < 5) return pick(ATOMS) + pick(QUANTIFIERS)
  if (choice === 5) return pick(ASSERTIONS)
  if (choice === 6) return `(${pick(['?=', '?!', '?<=', '?<!'])}${pattern(depth - 1)})`
  return `(${pick(['', '?:'])}${pattern(depth - 1)})${pick(QUANTIFIERS)}`
}

function pattern(depth) {
  const sequence = () => Array.from({ length: 1 + below(3) }, () => term(depth)).join('')
  return below(3) ? sequence() : `${sequence()}|${sequence()}`
}

for (let round = 0; round < 400; round++) {
  const regex = new RegExp(pattern(1), [...'gimsuy'].filter(() => below(3) === 0).join(''))
  const text = textOf(pick(['aab 1\n', 'abAéÉ ', 'ab中é\n']), below(9))
  show(`${regex} on ${text}`, hashOf(JSON.stringify(uses(regex, text, below(3)))))
}
