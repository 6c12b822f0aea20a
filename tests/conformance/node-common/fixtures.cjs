const fs = require('node:fs')
const { join } = require('node:path')
const { pathToFileURL } = require('node:url')

const fixturesDir = join(__dirname, '../fixtures')
const path = (...parts) => join(fixturesDir, ...parts)
const utf8TestTextPath = path('utf8_test_text.txt')

module.exports = {
  fixturesDir,
  path,
  fileURL: (...parts) => pathToFileURL(path(...parts)),
  readSync: (parts, encoding) => fs.readFileSync(path(...[parts].flat()), encoding),
  utf8TestTextPath,
  utf8TestText: fs.readFileSync(utf8TestTextPath, 'utf8'),
}
