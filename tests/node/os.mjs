import constants from 'node:constants'
import os from 'node:os'
import tty from 'node:tty'

for (const name of 'arch endianness homedir hostname machine platform release totalmem type version'.split(
  ' ',
)) {
  console.log(name, os[name](), `${os[name]}`)
}
console.log(
  os.EOL,
  os.devNull,
  os.cpus().map(({ model }) => model),
  os.loadavg().length,
  os.freemem() > 0,
)
console.log(
  os.userInfo().uid,
  os.userInfo().username,
  os.constants.signals,
  constants.O_RDWR,
  constants.ENOENT,
)
for (const folder of ['/a/b/', '/']) {
  process.env.TMPDIR = folder
  console.log(os.tmpdir())
}
console.log(tty.isatty(1))
