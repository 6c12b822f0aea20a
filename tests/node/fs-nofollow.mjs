import fs from 'node:fs'

const { O_CREAT, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_WRONLY } = fs.constants
fs.writeFileSync('file', 'text')
fs.symlinkSync('file', 'link')
for (const [path, flags] of [
  ['file', O_NONBLOCK],
  ['new', O_CREAT],
  ['missing', 0],
  ['link', 0],
  ['link', O_CREAT | O_EXCL],
]) {
  try {
    fs.closeSync(fs.openSync(path, O_WRONLY | O_NOFOLLOW | flags))
    console.log(path, 'opened')
  } catch (error) {
    console.log(error.message, error.errno)
  }
}
