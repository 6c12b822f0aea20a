import path, { posix, win32 } from 'node:path'
import posixModule from 'node:path/posix'

function show(label, action) {
  try {
    console.log(label, action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

const samples = [
  [posix, ['', '.', '..', '/', '//a', 'a//b/', '/a/../..', '../a/./b.c.d', '.rc', 'a.', 'a/.b.c/']],
  [
    win32,
    [
      '',
      'C:',
      'C:\\',
      'c:a\\..\\..',
      'C:/a//b.txt',
      '\\a',
      '\\\\host\\share',
      '//host/share/a/',
      '\\\\?\\C:\\a',
    ],
  ],
]
for (const [flavour, paths] of samples) {
  for (const sample of paths) {
    const methods = ['normalize', 'dirname', 'basename', 'extname', 'isAbsolute', 'parse']
    console.log(JSON.stringify([sample, ...methods.map((method) => flavour[method](sample))]))
  }
}
for (const parts of [
  [],
  ['', ''],
  ['a', '', '../b/'],
  ['/a', '/b'],
  ['/', '/host', 'x'],
  ['//host', 'share'],
  ['a', 1],
]) {
  show('join', () => [posix.join(...parts), win32.join(...parts)])
}
show('resolve', () => [
  posix.resolve('/a', 'b', '../c/'),
  posix.resolve('x', '/'),
  path.resolve() === process.cwd(),
])
show('resolve', () => [win32.resolve('C:\\a', 'D:\\b', 'c:d'), win32.resolve('C:\\a', '\\b')])
show('resolve', () => posix.resolve('a', null))
show('relative', () => [
  posix.relative('/a/b', '/a/bc/d'),
  posix.relative('a', 'a/'),
  posix.relative('/', '/a'),
])
show('relative', () => [win32.relative('C:\\A\\b', 'c:\\a\\C'), win32.relative('C:\\a', 'D:\\a')])
show('suffix', () => [
  posix.basename('/a/b.js', '.js'),
  posix.basename('a/.js', '.js'),
  posix.basename('.js', '.js'),
])
for (const parts of [{ root: '/', name: 'a', ext: 'js' }, { dir: 'x', base: 'y', name: 'z' }, {}, null]) {
  show('format', () => [posix.format(parts), win32.format(parts)])
}
show('namespaced', () => [win32.toNamespacedPath('C:\\a'), win32.toNamespacedPath('\\\\host\\share\\a')])
for (const pattern of ['**/*.ts', 'src/*', '{lib,src}/?/[a-c].ts'])
  show(pattern, () => posix.matchesGlob('src/a/b.ts', pattern))
show('modules', () => [posixModule === posix, win32.posix === posix, posix.sep, win32.delimiter])
