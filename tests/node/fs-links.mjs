// Links, and paths that lead somewhere else than they seem to.
import fs from 'node:fs'
import fsp from 'node:fs/promises'

const tree = (path) => fs.readdirSync(path, { recursive: true }).sort().join(' ')
const outcome = (promise) =>
  promise.then(
    () => 'done',
    ({ code }) => code,
  )

fs.mkdirSync('src/deep', { recursive: true })
fs.mkdirSync('node_modules/one', { recursive: true })
for (const path of ['a.js', 'src/b.js', 'src/deep/c.js', 'node_modules/one/d.js'])
  fs.writeFileSync(path, path)
fs.symlinkSync('src', 'link')

console.log('-- a folder that cannot be removed is not emptied')
await outcome(fsp.rm('link/', { recursive: true }))
console.log(await outcome(fsp.rm('src/.', { recursive: true })), tree('src'))

console.log('-- walks')
const entries = await Array.fromAsync(await fsp.opendir('.', { recursive: true }))
console.log(entries.map(({ parentPath, name }) => `${parentPath}/${name}`).sort())
fs.mkdirSync('taken')
const refusing = { recursive: true, force: false, errorOnExist: true }
console.log(await outcome(fsp.cp('src', 'taken', refusing)), [tree('taken')])

console.log('-- glob')
const glob = (pattern, options) => fs.globSync(pattern, options).sort().join(' ')
fs.symlinkSync('..', 'src/deep/up')
for (const followSymlinks of [false, true]) {
  for (const pattern of [
    'link/*.js',
    'link/**',
    'link/**/*.js',
    '*/b.js',
    '**/b.js',
    '**',
    '*/',
    '*/deep/*',
  ]) {
    console.log(followSymlinks, pattern, glob(pattern, { followSymlinks }))
  }
}
for (const excluded of ['node_modules', 'deep', 'src/deep', 'b.js']) {
  console.log(excluded, glob('**/*.js', { exclude: (path) => path === excluded }))
}
console.log(glob('**/*', { exclude: ['**/node_modules/**', '**/c.js', 'link', '**/up'] }))
console.log(
  fs
    .globSync('**/*.js', { withFileTypes: true, exclude: ({ name }) => name === 'src' })
    .map(({ name }) => name)
    .sort(),
)

{
  const moved = fs.openSync('first-name', 'w')
  fs.renameSync('first-name', 'second-name')
  fs.writeFileSync('first-name', '', { mode: 0o644 })
  fs.fchmodSync(moved, 0o600)
  fs.futimesSync(moved, 1, 1)
  for (const { mode, mtimeMs } of ['first-name', 'second-name'].map((name) => fs.statSync(name)))
    console.log(mode & 0o777, mtimeMs === 1000)
}
