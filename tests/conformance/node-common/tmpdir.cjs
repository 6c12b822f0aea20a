const fs = require('node:fs')
const { join, resolve } = require('node:path')
const { pathToFileURL } = require('node:url')

const path = join(__dirname, '../.tmp')

module.exports = {
  path,
  resolve: (...parts) => resolve(path, ...parts),
  fileURL: (...parts) => pathToFileURL(parts.length > 0 ? resolve(path, ...parts) : `${path}/`),
  hasEnoughSpace: () => false,

  refresh() {
    fs.rmSync(path, { recursive: true, force: true })
    fs.mkdirSync(path)
  },
}
