import querystring from 'node:querystring'

function show(label, action) {
  try {
    console.log(label, action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

for (const args of [
  ['a=1&a=2&b&&=c&d=x+y%20%E4%B8%AD%zz'],
  ['a:1;b:2:3', ';', ':'],
  ['a&b&c', null, null, { maxKeys: 2 }],
  [1],
]) {
  show('parse', () => querystring.parse(...args))
}
show('decoder', () =>
  querystring.parse('a=b+c', null, null, { decodeURIComponent: (text) => text.toUpperCase() }),
)
show('stringify', () =>
  querystring.stringify({ 'a b': [1, 'é'], none: [], object: {}, nan: NaN, big: 2n, yes: true }),
)
show('separators', () => querystring.stringify({ a: 1, b: 2 }, ';', ':'))
show('escape', () => [querystring.escape("a b!'~/"), querystring.unescape('a+%41%')])
show('surrogate', () => querystring.escape('\ud800'))
