import fs from 'node:fs'
import { basename } from 'node:path'
import { pathToFileURL } from 'node:url'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.message, { ...error })
  }
}

fs.writeFileSync('a.txt', 'héllo')
fs.appendFileSync('a.txt', '21', 'hex')
for (const options of [undefined, 'utf8', { encoding: 'base64' }, 'bad', 3])
  await show('read', () => fs.readFileSync('a.txt', options))
await show('path kinds', () =>
  [Buffer.from('a.txt'), pathToFileURL('a.txt')].map((path) => fs.readFileSync(path, 'utf8')),
)
for (const path of ['missing', '.', 'a.txt/b', 'a\0', {}, undefined])
  await show('read', () => fs.readFileSync(path))
await show('data', () => fs.writeFileSync('b', 1))
await show('exclusive', () => fs.writeFileSync('a.txt', '', { flag: 'wx' }))
await show('flag', () => fs.openSync('a.txt', 'q'))
await show('exists', () => [fs.existsSync('a.txt'), fs.existsSync('missing'), fs.existsSync(1)])

const fd = fs.openSync('b.bin', 'w+', 0o600)
const into = Buffer.alloc(4)
await show('write', () => [
  fs.writeSync(fd, 'abcdef'),
  fs.writeSync(fd, Buffer.from('XYZ'), 1, 2, 0),
  fs.writeSync(fd, '!', 5),
])
await show('read at', () => [fs.readSync(fd, into, 1, 3, 0), `${into}`, fs.readSync(fd, into)])
await show('read options', () => [fs.readSync(fd, into, { position: 4n }), into])
await show('read range', () => fs.readSync(fd, into, 2, 3, 0))
await show('vectors', () => [
  fs.writevSync(fd, [into, into]),
  fs.readvSync(fd, [into, Buffer.alloc(2)], 1),
  into,
])
fs.ftruncateSync(fd, 3)
fs.fsyncSync(fd)
await show('fstat', () => [fs.fstatSync(fd).size, fs.fstatSync(fd).mode.toString(8)])
fs.closeSync(fd)
await show('closed', () => fs.readSync(fd, into))
await show('closed', () => fs.closeSync(fd))
await show('descriptor', () => fs.closeSync('1'))
fs.writeSync(1, 'through descriptor 1\n')

fs.utimesSync('a.txt', 1000, new Date(2_000_000))
fs.chmodSync('a.txt', '640')
const stats = fs.statSync('a.txt')
await show('stats', () => [
  Object.keys(stats),
  stats instanceof fs.Stats,
  stats.isFile(),
  stats.isDirectory(),
])
await show('stats', () => [stats.size, stats.mode.toString(8), stats.atimeMs, stats.mtime])
await show('bigint', () => fs.statSync('a.txt', { bigint: true }).mtimeNs)
await show('no entry', () => fs.statSync('missing', { throwIfNoEntry: false }))

await show('mkdir', () => [
  fs.mkdirSync('d'),
  basename(fs.mkdirSync('d/e/f', { recursive: true })),
  fs.mkdirSync('d', { recursive: true }),
])
await show('mkdir', () => fs.mkdirSync('d'))
await show('mkdir', () => fs.mkdirSync('a.txt/x', { recursive: true }))
fs.copyFileSync('a.txt', 'd/copy')
await show('copy', () => fs.copyFileSync('a.txt', 'd/copy', fs.constants.COPYFILE_EXCL))
fs.linkSync('a.txt', 'd/hard')
fs.symlinkSync('../a.txt', 'd/soft')
fs.renameSync('b.bin', 'd/e/b.bin')
await show('links', () => [
  fs.readlinkSync('d/soft'),
  fs.lstatSync('d/soft').isSymbolicLink(),
  fs.statSync('d/soft').nlink,
])
await show('realpath', () => fs.realpathSync('d/soft') === fs.realpathSync.native('a.txt'))
await show('readdir', () => [
  fs.readdirSync('d'),
  fs.readdirSync('.', { recursive: true }),
  fs.readdirSync('d/e', 'buffer'),
])
await show('dirents', () => fs.readdirSync('d', { withFileTypes: true, recursive: true }))
await show('mkdtemp', () => /^t-\w{6}$/.test(fs.mkdtempSync('t-')))

for (const name of ['stat', 'lstat', 'access', 'readdir', 'unlink', 'rmdir', 'rm', 'readlink', 'truncate']) {
  await show(name, () => fs[`${name}Sync`]('missing'))
}
for (const name of ['rename', 'copyFile', 'link', 'symlink'])
  await show(name, () => fs[`${name}Sync`]('missing', 'no/where'))
await show('not empty', () => fs.rmdirSync('d'))
await show('folder', () => fs.rmSync('d'))
await show('rm', () => [
  fs.rmSync('d', { recursive: true }),
  fs.rmSync('d', { force: true }),
  fs.existsSync('d'),
  fs.existsSync('a.txt'),
])
