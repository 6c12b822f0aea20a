import fs from 'node:fs'
import { builtinModules, createRequire, isBuiltin } from 'node:module'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'

function show(label, action) {
  try {
    console.log(label, action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

show('list', () => [
  builtinModules.includes('fs/promises'),
  builtinModules.some((name) => name.startsWith('internal/')),
])
show('isBuiltin', () => ['fs', 'node:path/posix', 'node:none', 'internal/errors', 1].map(isBuiltin))
for (const filename of [
  resolve('a.js'),
  pathToFileURL('a.js'),
  pathToFileURL('a.js').href,
  'a.js',
  undefined,
]) {
  show('createRequire', () => createRequire(filename)('node:fs') === fs)
}
