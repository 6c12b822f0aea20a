import url from 'node:url'

function show(label, action) {
  try {
    console.log(label, action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

const address = new URL('../c d?x=1&y=é#top', 'https://me:pw@例え.test:8443/a/b/')
console.log(address, JSON.stringify(address), `${address}`)
Object.assign(address, { port: 443, pathname: 'new', hash: '', username: '', password: '', protocol: '1' })
address.searchParams.append('z', 'a b&c')
console.log(address.href)
address.search = 'q=1'
console.log(address.searchParams, address.searchParams.delete('q'), address.href)
show('invalid', () => new URL('nowhere'))
show('missing', () => new URL())
show('href', () => Object.assign(address, { href: '::' }))
show('parse', () => [
  URL.canParse('/a'),
  URL.canParse('/a', 'http://h'),
  URL.parse('a'),
  URL.parse('a:b').pathname,
])

for (const init of [
  '?a=1&a=2&b&=c&d=%zz+%E4%B8%AD%ff',
  { a: 1, b: [2, 3] },
  new Map([['a', '~!*']]),
  [['a']],
  undefined,
]) {
  show('params', () => [new URLSearchParams(init), `${new URLSearchParams(init)}`])
}
const params = new URLSearchParams('b=1&a=2&b=3&c=4')
show('get', () => [params.get('b'), params.getAll('b'), params.get('z'), params.has('b', '3'), params.size])
params.set('b', 5)
params.sort()
show('changed', () => [[...params], params.keys(), Object.fromEntries(params)])
show('append', () => params.append('a'))

for (const windows of [false, true]) {
  for (const href of ['file:///C:/a%20b/%E4%B8%AD', 'file:///a%2Fb', 'http://h/a'])
    show(href, () => url.fileURLToPath(href, { windows }))
}
show('to URL', () => url.pathToFileURL('/a b/#?%\\é/', { windows: false }).href)
show('to URL', () =>
  ['C:\\a b\\', '\\\\host\\share\\a'].map((path) => url.pathToFileURL(path, { windows: true }).href),
)
show('domains', () => [url.domainToASCII('例え.test'), url.domainToUnicode('xn--r8jz45g.test')])
const full = new URL('https://a:b@例え.test:1/p?q#h')
show('format', () => url.format(full, { auth: false, fragment: false, unicode: true }))
show('options', () => url.urlToHttpOptions(full).path)

for (const text of [
  'HTTP://u:p@Host:80/a b?x=1#h',
  '/only/path?x=1&x=2',
  'mailto:a@b.c',
  'git+ssh://git@host:owner/repo',
]) {
  show('legacy', () => url.parse(text, true))
}
show('format', () =>
  url.format({ protocol: 'https', hostname: '::1', port: 1, pathname: 'a', query: { b: [1, 2] } }),
)
show('resolve', () => ['../x', '/y', '?z', '//other'].map((to) => url.resolve('http://h/a/b/c?q', to)))
