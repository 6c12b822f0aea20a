import { execSync } from 'node:child_process'
import fs from 'node:fs'
import fsp from 'node:fs/promises'
import { dirname } from 'node:path'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

for (const path of [
  'a.js',
  '.hidden',
  'src/b.ts',
  'src/c.js',
  'src/deep/d.ts',
  'src/.cache/e.ts',
  'vendor/f.ts',
]) {
  fs.mkdirSync(dirname(path), { recursive: true })
  fs.writeFileSync(path, path)
}

const glob = (...args) =>
  fs
    .globSync(...args)
    .sort()
    .join(' ')
const patterns = [
  '*',
  '**',
  '**/*.ts',
  'src/**',
  '*/',
  '.*',
  './src/*.{js,ts}',
  'src/[a-b].?s',
  'src/!(b).*',
  'src/../*.js',
]
for (const pattern of [...patterns, '**/.cache/*', 'a.js', 'no/*', ['*.js', '**/*.js'], 1])
  await show(`${pattern}:`, () => glob(pattern))
await show('cwd', () => glob('**/*.ts', { cwd: 'src' }))
await show('exclude list', () => glob('**/*.ts', { exclude: ['vendor/**', '**/d.ts'] }))
await show('exclude function', () => glob('**/*.ts', { exclude: (path) => path.endsWith('deep') }))
await show('absolute', () => glob(`${process.cwd()}/*.js`) === `${process.cwd()}/a.js`)
await show('types', () =>
  fs
    .globSync('src/*', { withFileTypes: true })
    .map((entry) => `${entry.parentPath} ${entry.name} ${entry.isFile()}`)
    .sort(),
)
for await (const path of fsp.glob('vendor/*')) console.log(path)
await show('callback', () => new Promise((resolve) => fs.glob('*.js', (...results) => resolve(results))))

const tree = (path) => fs.readdirSync(path, { recursive: true }).sort().join(' ')
fs.symlinkSync('b.ts', 'src/link')
fs.cpSync('src', 'out/one', { recursive: true, verbatimSymlinks: true })
await show('cp', () => [
  tree('out'),
  fs.readlinkSync('out/one/link'),
  fs.readFileSync('out/one/deep/d.ts', 'utf8'),
])
await fsp.cp('src', 'two', {
  recursive: true,
  dereference: true,
  filter: async (path) => !path.includes('deep'),
})
await show('filtered', () => [tree('two'), fs.lstatSync('two/link').isFile()])
await fsp.cp('a.js', 'two/c.js', { force: false })
await show('kept', () => fsp.readFile('two/c.js', 'utf8'))
fs.utimesSync('a.js', 5, 5)
await fsp.cp('a.js', 'two/c.js', { preserveTimestamps: true })
await show('replaced', () => [fs.readFileSync('two/c.js', 'utf8'), fs.statSync('two/c.js').mtimeMs])
for (const args of [
  ['src', 'three'],
  ['a.js', 'a.js'],
  ['a.js', 'src'],
  ['missing', 'three'],
  ['src', 'a.js', { recursive: true }],
  ['src', 'src/deep/self', { recursive: true }],
  ['a.js', 'two/c.js', { force: false, errorOnExist: true }],
  ['a.js', 'b.js', { recursive: 1 }],
]) {
  await show('refused', () => fsp.cp(...args))
}

execSync(`mkdir -p gbk/lib; ln -s lib gbk/link; touch "gbk/lib/$(printf '\\304\\343')"`)
for (const _ of [1, 2]) fs.cpSync('gbk', 'gbk-copy', { recursive: true })
console.log(execSync('ls gbk-copy/lib'))
fs.rmSync('gbk', { recursive: true })
console.log(fs.existsSync('gbk'))
