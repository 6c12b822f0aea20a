// Writes the library as one JSON object, { module name: CommonJS source }.
// Usage: node build.mjs OUT.json

import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join, posix, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import ts from 'typescript'

const sourceFolder = fileURLToPath(new URL('src', import.meta.url))

/** What npm packages ask for, and the module of ours that answers. */
const substitutes = {
  'abort-controller': 'internal/web/abort',
  buffer: 'buffer',
  events: 'events',
  process: 'process',
  'process/': 'process',
  stream: 'stream',
  string_decoder: 'string_decoder',
  'string_decoder/': 'string_decoder',
  'web-stream-errors': 'internal/stream/web-errors',
}

const defaultEncoding = "this.defaultEncoding = (options && options.defaultEncoding) || 'utf8'"
const checkedEncoding = [defaultEncoding, `${defaultEncoding}; Buffer.from('', this.defaultEncoding)`]

/** Changes that Node has made since readable-stream was cut: for each file, what to replace. */
const streamPatches = {
  // Without it, the writes that wait in a destroyed duplex never hear of it.
  'duplex.js': [['function Duplex(options) {', 'Duplex.prototype.destroy = Writable.prototype.destroy\n$&']],
  'errors.js': [['super(getMessage(code, message, args))', '$&; this.code = code']],
  // A write between the two ticks overtook those that were waiting.
  'destroy.js': [['process.nextTick(emitConstructNT, stream)', 'emitConstructNT(stream)']],
  'readable.js': [
    checkedEncoding,
    // A chunk that the destination refuses is its error, and not an uncaught one.
    [
      'const ret = dest.write(chunk)',
      'let ret; try { ret = dest.write(chunk) } catch (error) { dest.destroy(error) }',
    ],
  ],
  'writable.js': [
    checkedEncoding,
    ['err : ERR_MULTIPLE_CALLBACK()', 'err : new ERR_MULTIPLE_CALLBACK()'],
    ['onfinishCallbacks[i]()', 'onfinishCallbacks[i](null)'],
    ['state.pendingcb--\n    cb()', 'state.pendingcb--\n    cb(state.errored ?? null)'],
  ],
}

function patchStreams({ path }) {
  let contents = readFileSync(path, 'utf8')
  for (const [before, after] of streamPatches[basename(path)] ?? []) {
    if (!contents.includes(before)) throw new Error(`${path} no longer has: ${before}`)
    contents = contents.replace(before, after)
  }
  return { contents }
}

function patchWebStreams({ path }) {
  const source = readFileSync(path, 'utf8').replace(/\b(?:new )?(TypeError\(`)/g, 'coded$1')
  return { contents: `const { codedTypeError } = require('web-stream-errors');${source}` }
}

/**
 * TypeScript's CommonJS output has plain data exports, where esbuild's has a getter for each.
 * In an interpreter that is a function call saved on every use of an import.
 */
function transpile(name, file) {
  const { outputText, diagnostics } = ts.transpileModule(readFileSync(file, 'utf8'), {
    fileName: file,
    reportDiagnostics: true,
    compilerOptions: {
      target: ts.ScriptTarget.ES2024,
      module: ts.ModuleKind.CommonJS,
      newLine: ts.NewLineKind.LineFeed,
      removeComments: true,
    },
  })
  if (diagnostics.length > 0) {
    throw new Error(`${name}: ${ts.flattenDiagnosticMessageText(diagnostics[0].messageText, '\n')}`)
  }
  return outputText.replace(
    /\brequire\((["'])(\.[^"']*)\1\)/g,
    (_call, _quote, target) => `require("${posix.join(posix.dirname(name), target)}")`,
  )
}

async function bundle(file) {
  const substitute = ({ path }) =>
    Object.hasOwn(substitutes, path) ? { path: substitutes[path], external: true } : undefined
  const { outputFiles } = await build({
    entryPoints: [file],
    bundle: true,
    write: false,
    format: 'cjs',
    platform: 'browser',
    target: 'es2022',
    minifyWhitespace: true,
    banner: { js: '"use strict";' },
    plugins: [
      { name: 'substitutes', setup: (hooks) => hooks.onResolve({ filter: /^[^.]/ }, substitute) },
      { name: 'patches', setup: (hooks) => hooks.onLoad({ filter: /readable-stream.lib/ }, patchStreams) },
      {
        name: 'codes',
        setup: (hooks) => hooks.onLoad({ filter: /web-streams-polyfill.dist/ }, patchWebStreams),
      },
    ],
  })
  return outputFiles[0].text
}

/** The program of the bridge's Node process, as a module that exports its text. */
async function bundleBridgeProgram() {
  const { outputFiles } = await build({
    entryPoints: [join(sourceFolder, 'bridge-host/main.ts')],
    bundle: true,
    write: false,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    minify: true,
    banner: { js: '(function (require) { "use strict";' },
    footer: { js: '})(require)' },
  })
  const [{ text }] = outputFiles
  if (text.length > 32_000) throw new Error("the bridge's program must fit in a Windows environment variable")
  return `module.exports = ${JSON.stringify(text)}`
}

function checkRequires(library) {
  for (const [name, source] of Object.entries(library)) {
    for (const [, target] of source.matchAll(/\brequire\("([^"]+)"\)/g)) {
      if (target !== 'cellar:native' && !Object.hasOwn(library, target)) {
        throw new Error(`${name} requires ${target}, which is not in the library`)
      }
    }
  }
}

const [output] = process.argv.slice(2)
if (output === undefined) {
  console.error('usage: npm run build -- OUT.json')
  process.exit(2)
}

const library = { 'internal/bridge/program': await bundleBridgeProgram() }
for (const path of readdirSync(sourceFolder, { recursive: true }).sort()) {
  if (!path.endsWith('.ts') || path.endsWith('.d.ts') || path.startsWith('bridge-host')) continue
  const name = path.slice(0, -'.ts'.length).replaceAll(sep, '/')
  const file = join(sourceFolder, path)
  library[name] = name.startsWith('internal/vendor/') ? await bundle(file) : transpile(name, file)
}
checkRequires(library)
writeFileSync(resolve(process.env.INIT_CWD ?? '.', output), JSON.stringify(library))
