const assert = require('node:assert')
const fs = require('node:fs')
const tmpdir = require('./tmpdir')

let count = 0

function nextdir(name) {
  return tmpdir.resolve(name ?? `copy_${++count}`)
}

function collectEntries(folder, entries) {
  entries.push(...fs.readdirSync(folder, { withFileTypes: true, recursive: true }))
}

function assertDirEquivalent(first, second) {
  const [a, b] = [first, second].map((folder) => {
    const entries = []
    collectEntries(folder, entries)
    return entries.map((entry) => `${entry.name} ${entry.isFile()} ${entry.isDirectory()}`).sort()
  })
  assert.deepStrictEqual(a, b)
}

module.exports = { nextdir, collectEntries, assertDirEquivalent }
