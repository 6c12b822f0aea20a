const locales = ['en-US', 'en-GB', 'zh-CN', 'de-DE', 'fr-FR', 'ja-JP']
const show = (...values) => console.log(JSON.stringify(values))
const words = [
  'zebra',
  'Äpfel',
  'apple',
  'Apple',
  'éclair',
  'file10',
  'file2',
  '_x',
  '张',
  '李',
  '阿',
  'か',
  'ア',
]

for (const locale of locales) {
  for (const options of [{}, { numeric: 'auto' }, { style: 'short' }]) {
    const relative = new Intl.RelativeTimeFormat(locale, options)
    for (const unit of ['second', 'hour', 'day', 'week', 'month', 'years']) {
      show(
        locale,
        unit,
        [-2, -1, 0, 1, 1500].map((n) => relative.format(n, unit)),
      )
    }
  }
  for (const type of ['conjunction', 'disjunction', 'unit']) {
    const list = new Intl.ListFormat(locale, { type })
    show(
      locale,
      type,
      [0, 1, 2, 4].map((n) => list.format([...'abcd'].slice(0, n))),
    )
  }
  for (const type of ['cardinal', 'ordinal']) {
    const rules = new Intl.PluralRules(locale, { type })
    show(
      locale,
      type,
      [0, 1, 1.5, 2, 3, 11, 22, 1e6].map((n) => rules.select(n)),
    )
  }
  for (const options of [{}, { numeric: true }, { sensitivity: 'base' }, { caseFirst: 'upper' }]) {
    show(locale, options, words.toSorted(new Intl.Collator(locale, options).compare))
  }
  show(
    locale,
    words.toSorted((a, b) => a.localeCompare(b, locale)),
  )
}

const segments = [
  ['en-US', 'grapheme', 'e\u0301👨‍👩‍👧🇯🇵\r\n'],
  ['en-US', 'word', "It's 3.5 km, right?"],
  ['en-US', 'sentence', 'One here. Two there? Yes!'],
  ['zh-CN', 'word', '我们喜欢北京。'],
  ['ja-JP', 'word', '今日は晴れです。'],
]
for (const [locale, granularity, text] of segments) {
  const parts = new Intl.Segmenter(locale, { granularity }).segment(text)
  show(Array.from(parts, (part) => [part.segment, part.index, part.isWordLike]))
}
show(Intl.getCanonicalLocales(['EN-us', 'zh-hans-cn']), 'straße'.toLocaleUpperCase('de-DE'))
