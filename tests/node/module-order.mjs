// A CommonJS file runs in its turn among a module's imports.
import fs from 'node:fs'
import { pathToFileURL } from 'node:url'

const files = {
  'settings.mjs': 'globalThis.setting = "set"',
  'whole.cjs': 'module.exports = globalThis.setting',
  'named.cjs': 'exports.seen = globalThis.setting',
  'main.mjs': `import './settings.mjs'
    import whole from './whole.cjs'
    import { seen } from './named.cjs'
    console.log(whole, seen)`,
}
for (const [name, source] of Object.entries(files)) fs.writeFileSync(name, source)
void (await import(pathToFileURL('main.mjs')))
