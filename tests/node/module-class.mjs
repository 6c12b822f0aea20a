import { mkdirSync, writeFileSync } from 'node:fs'
import Module from 'node:module'
import { join } from 'node:path'

const here = process.cwd()
mkdirSync('app/node_modules/dep', { recursive: true })
writeFileSync('app/node_modules/dep/index.js', 'module.exports = "dep"')
writeFileSync('app/near.js', 'module.exports = "near"')

const filename = join(here, 'app/made.js')
const made = new Module(filename)
made.filename = filename
made.paths = Module._nodeModulePaths(join(here, 'app'))
made._compile(
  'module.exports = [require("dep"), require("./near"), this === exports, __dirname.slice(-3)]',
  filename,
)
console.log(made.exports, made.require('dep'), made.loaded, Module.Module === Module)

for (const id of ['dep', './near', 'fs']) console.log(Module._resolveFilename(id, made).replace(here, ''))
console.log(Module._load('dep', made), join(here, 'app/near.js') in Module._cache)
console.log(Module._nodeModulePaths('/a/node_modules/b'), Module.wrap('1'))

made._compile = () => 'replaced on one module'
console.log(made._compile())
