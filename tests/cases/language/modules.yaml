# Imports, exports, require and import.meta.

- name: every form of import
  files:
    m.mjs: |
      export default 'd'; export const a = 1; const b = 2; export { b as 'odd name' }
  cells:
    - code: |-
        import d, { a, a as alias, 'odd name' as odd } from './m.mjs'; import * as ns from './m.mjs'
    - code: |-
        [d, a, alias, odd, Object.keys(ns)]
      value: ["d", 1, 1, 2, ["a", "default", "odd name"]]

- name: imports load in order before the body
  files:
    a.mjs: |
      console.log('a')
    b.mjs: |
      console.log('b'); export const v = 1
  cells:
    - code: |-
        console.log('body', v)
        import './a.mjs'
        import { v } from './b.mjs'
      logs: ["a", "b", "body 1"]

- name: a module runs once
  files:
    m.mjs: |
      globalThis.loads = (globalThis.loads ?? 0) + 1; export const o = {}
  cells:
    - code: |-
        import { o } from './m.mjs'
    - code: |-
        const again = await import('./m.mjs'); [again.o === o, loads]
      value: [true, 1]

- name: names are set only if every import loads
  files:
    good.mjs: |
      export const v = 'new', w = 1
    bad.mjs: |
      throw new RangeError('broken')
  cells:
    - code: |-
        const v = 'old'
    - code: |-
        import { v, w } from './good.mjs'; import './bad.mjs'; console.log('body')
      error_has: ["RangeError: broken"]
      logs: []
    - code: |-
        [v, typeof w]
      value: ["old", "undefined"]

- name: a missing export fails before the body
  files:
    m.mjs: |
      export const a = 1
  cells:
    - code: |-
        console.log('body'); import { a, absent } from './m.mjs'
      error_has: ["SyntaxError", "absent"]
      logs: []
    - code: |-
        typeof a
      value: "undefined"
    - code: |-
        import d from './m.mjs'
      error_has: ["SyntaxError", "default"]
    - code: |-
        import { absent } from 'node:path'
      error_has: ["SyntaxError", "absent"]

- name: a missing module has the code that Node gives
  cells:
    - code: |-
        await import('./absent.mjs').catch(e => e.code)
      value: "ERR_MODULE_NOT_FOUND"
    - code: |-
        try { require('./absent.cjs') } catch (e) { e.code }
      value: "MODULE_NOT_FOUND"

- name: an import is live
  files:
    m.mjs: |
      export let n = 0; export const bump = () => ++n
  cells:
    - code: |-
        import { n, bump } from './m.mjs'; const get = () => n
    - code: |-
        bump(); bump(); [n, get()]
      value: [2, 2]

- name: an assignment overrides one alias until it is imported again
  files:
    m.mjs: |
      export let n = 0; export const bump = () => ++n
  cells:
    - code: |-
        import { n, n as alias, bump } from './m.mjs'; import * as ns from './m.mjs'; const get = () => n
    - code: |-
        n += 100; bump(); [get(), alias, ns.n]
      value: [100, 1, 1]
    - code: |-
        import { n } from './m.mjs'; bump(); get()
      value: 2

- name: a redeclaration ends the tracking
  files:
    m.mjs: |
      export let n = 0; export const bump = () => ++n
  cells:
    - code: |-
        import { n, bump } from './m.mjs'
    - code: |-
        const n = n + 10; bump(); n
      value: 10

- name: an import is overridden in its own cell
  cells:
    - code: |-
        import { sep } from 'node:path'; const before = sep; const sep = '|'; [before, sep]
      value: ["/", "|"]

- name: namespace members are read-only
  files:
    m.mjs: |
      export let n = 1
  cells:
    - code: |-
        import * as ns from './m.mjs'; try { ns.n = 2 } catch {}
        [ns.n, Reflect.set(ns, 'n', 3)]
      value: [1, false]

- name: modules may await and form cycles
  files:
    a.mjs: |
      import { b } from './lib/b.mjs'; export function a() { return 'a' } export const both = b() + await 'c'
    lib/b.mjs: |
      import { a } from '../a.mjs'; export const b = () => a() + 'b'
  cells:
    - code: |-
        import { both } from './a.mjs'; both
      value: "abc"

- name: modules do not see session names
  files:
    m.mjs: |
      export const probe = () => typeof secret
  cells:
    - code: |-
        const secret = 1; import { probe } from './m.mjs'; probe()
      value: "undefined"

- name: an edited module is imported anew
  files:
    m.mjs: |
      export const v = 1
  cells:
    - code: |-
        import { v } from './m.mjs'; const get = () => v; require('node:fs').writeFileSync('m.mjs', 'export const v = 2'); v
      value: 1
    - code: |-
        import { v } from './m.mjs'; get()
      value: 2

- name: an exported declaration only declares
  cells:
    - code: |-
        export const a = 1; export function f() { return 2 } export class K {} export enum E { X = 3 }
      no_value: true
    - code: |-
        export { a, f as g }; [a, f(), K.name, E.X, typeof g]
      value: [1, 2, "K", 3, "undefined"]

- name: a default export is stored
  cells:
    - code: |-
        export default { a: 1 }
    - code: |-
        __default
      value: {"a": 1}
    - code: |-
        export default function () { return 2 }
    - code: |-
        __default()
      value: 2

- name: a named default follows its name until overwritten
  cells:
    - code: |-
        export default function f() { return 1 }
    - code: |-
        f = () => 2; __default()
      value: 2
    - code: |-
        export default 3
    - code: |-
        f = () => 4; __default
      value: 3

- name: a re-export only loads the module
  files:
    m.mjs: |
      console.log('loaded'); export const a = 1
  cells:
    - code: |-
        export { a } from './m.mjs'; export * from './m.mjs'; export * as ns from './m.mjs'
      logs: ["loaded"]
    - code: |-
        [typeof a, typeof ns]
      value: ["undefined", "undefined"]

- name: type imports and exports vanish
  cells:
    - code: |-
        import type { T } from './absent.ts'; import { type U, sep } from 'node:path'
        export type { V } from './absent.ts'; export interface I {}
        [sep, typeof T, typeof U]
      value: ["/", "undefined", "undefined"]

- name: JSON is imported and required
  files:
    d.json: |
      {"a":[1]}
  cells:
    - code: |-
        import d from './d.json' with { type: 'json' }; d
      value: {"a": [1]}
    - code: |-
        (await import('./d.json', { with: { type: 'json' } })).default.a
      value: [1]
    - code: |-
        require('./d')
      value: {"a": [1]}

- name: CommonJS is imported
  files:
    c.cjs: |
      exports.a = 1; exports.file = require('node:path').basename(__filename)
  cells:
    - code: |-
        import c, { a } from './c.cjs'; [a, c.file, c === require('./c.cjs')]
      value: [1, "c.cjs", true]

- name: CommonJS cycles see partial exports
  files:
    a.cjs: |
      exports.early = 1; exports.seen = require('./b.cjs'); exports.late = 2
    b.cjs: |
      module.exports = Object.keys(require('./a.cjs'))
  cells:
    - code: |-
        require('./a.cjs').seen
      value: ["early"]

- name: TypeScript files are imported
  files:
    src/a.ts: |
      import { k } from './b.mts'; export interface P { n: number } export const scale = (p: P): number => p.n * k
    src/b.mts: |
      export const k: number = 3
  cells:
    - code: |-
        import { scale } from './src/a.ts'; scale({ n: 2 })
      value: 6

- name: the nearest package.json decides what a .js file is
  files:
    esm/package.json: |
      {"type":"module"}
    esm/k.js: |
      export default typeof require
    cjs/package.json: |
      {"type":"commonjs"}
    cjs/k.js: |
      module.exports = typeof require
  cells:
    - code: |-
        import e from './esm/k.js'; import c from './cjs/k.js'; [e, c]
      value: ["undefined", "function"]

- name: export conditions tell import from require
  files:
    node_modules/dual/package.json: |
      {"exports":{"browser":"./absent.js","node":{"import":"./i.mjs","require":"./r.cjs"}}}
    node_modules/dual/i.mjs: |
      export default 'import'
    node_modules/dual/r.cjs: |
      module.exports = 'require'
  cells:
    - code: |-
        import how from 'dual'; [how, require('dual')]
      value: ["import", "require"]

- name: subpath exports hide other files
  files:
    node_modules/@s/p/package.json: |
      {"exports":{"./x/*":"./lib/*.mjs"}}
    node_modules/@s/p/lib/a.mjs: |
      export const a = 1
  cells:
    - code: |-
        import { a } from '@s/p/x/a'; a
      value: 1
    - code: |-
        await import('@s/p/lib/a.mjs').catch(e => e.code)
      value: "ERR_PACKAGE_PATH_NOT_EXPORTED"

- name: a package finds its main file and its own dependencies
  files:
    node_modules/p/package.json: |
      {"main":"lib/main"}
    node_modules/p/lib/main.js: |
      module.exports = require('dep')
    node_modules/p/node_modules/dep/index.js: |
      module.exports = 'nested'
    node_modules/dep/index.js: |
      module.exports = 'top'
  cells:
    - code: |-
        [require('p'), require('dep')]
      value: ["nested", "top"]

- name: require has resolve and cache
  files:
    c.cjs: |
      module.exports = {}
  cells:
    - code: |-
        const first = require('./c.cjs'), file = require.resolve('./c.cjs')
        const cached = require.cache[file].exports === first
        delete require.cache[file];
        [cached, require('./c.cjs') === first, typeof require.main]
      value: [true, false, "undefined"]

- name: builtins are the same by every route
  cells:
    - code: |-
        import path, { join } from 'path'; [path === require('node:path'), join === (await import('node:path')).join]
      value: [true, true]

- name: module variables and shortcuts are absent
  cells:
    - code: |-
        [typeof module, typeof __dirname, typeof __filename, typeof fs, typeof path]
      value: ["undefined", "undefined", "undefined", "undefined", "undefined"]

- name: import.meta describes the cell
  cells:
    - code: |-
        const { dirname, filename, url } = import.meta;
        [dirname === process.cwd(), filename.slice(dirname.length), url.startsWith('file:///'), url.endsWith('/repl')]
      value: [true, "/repl", true, true]

- name: each cell has one import.meta
  cells:
    - code: |-
        const meta = import.meta, get = () => import.meta; meta === import.meta
      value: true
    - code: |-
        [meta === import.meta, get() === meta]
      value: [false, true]

- name: refused modules stop the cell before it runs
  cells:
    - code: |-
        console.log('ran'); import { Worker } from 'node:worker_threads'
      error_has: ["PTC-C002", "unchanged"]
      logs: []
    - code: |-
        console.log('ran'); await import('node:cluster')
      error_has: ["PTC-C002"]
      logs: []

- name: process control is refused
  cells:
    - code: |-
        [() => process.exit(0), () => process.abort(), () => process.kill(process.pid, 0), () => process.chdir('.')]
          .map(f => { try { f() } catch (e) { return e.code } })
      value: ["ERR_PTC_PROCESS_CONTROL", "ERR_PTC_PROCESS_CONTROL", "ERR_PTC_PROCESS_CONTROL", "ERR_PTC_PROCESS_CONTROL"]

- name: a CommonJS file runs in its turn among a module's imports
  files:
    first.mjs: globalThis.order = ['first']
    app.mjs: import whole, { name } from './late.cjs'; export { name as again } from './late.cjs'; export default [whole.name, name]
    late.cjs: order.push('late'); exports.name = 'n'
    main.mjs: import './first.mjs'; export { default, again } from './app.mjs'
    wrong.mjs: import { absent } from './other.cjs'
    other.cjs: exports.a = 1
    twice.mjs: import { a } from './both.cjs'; export const b = (await import('./both.cjs')).b
    both.cjs: exports.a = 1; exports.b = 2
  cells:
    - code: import names, { again } from './main.mjs'; [order, names, again]
      value: [[first, late], ["n", "n"], "n"]
    - code: import './wrong.mjs'
      error_has: [SyntaxError, "export named 'absent'"]
    - code: import { b } from './twice.mjs'; b
      value: 2

- name: a CommonJS file in its turn may fail quietly, and is there for a whole cycle
  files:
    throws.cjs: throw new Error('absent')
    optional.mjs: import './throws.cjs'
    c.cjs: exports.a = 1
    one.mjs: import { got } from './two.mjs'; import { a } from './c.cjs'; export { got }; export function read() { return a }
    two.mjs: import { a } from './c.cjs'; import { read } from './one.mjs'; export const got = read()
  cells:
    - code: await import('./optional.mjs').catch(error => error.message)
      value: absent
    - code: (await import('./one.mjs')).got
      value: 1
      logs: []

- name: a dot names a folder, even beside a file of that name
  files:
    lib.js: "module.exports = 'file'"
    lib/index.js: "module.exports = 'folder'"
    lib/deep/use.js: "module.exports = [require('..'), require('../.'), require('../../lib')]"
  cells:
    - { code: "require('./lib/deep/use.js')", value: [folder, folder, file] }

- name: exports cannot lead to another package
  files: { node_modules/loop/package.json: '{ "name": "loop", "exports": { "./x": "loop/x" } }' }
  cells:
    - { code: "require('loop/x')", error_has: [ERR_INVALID_PACKAGE_TARGET] }

- name: import.meta.resolve joins URLs as they are
  cells:
    - code: |
        const here = import.meta.resolve('./')
        ;[here.at(-1), import.meta.resolve('./a.js?x=1').slice(here.length), import.meta.resolve('https://a.test/b')]
      value: [/, "a.js?x=1", "https://a.test/b"]

- name: a TypeScript file names others as tsc lets it
  files:
    main.ts: "import { a } from './a'; import { b } from './b.js'; import { c } from './c/'; export const sum = a + b + c"
    a.ts: "export const a: number = 1"
    b.ts: "export const b: number = 2"
    c.ts: "export const c = 0"
    c/index.ts: "export const c: number = 4"
    plain.mjs: "import './a'"
  cells:
    - { code: "import { sum } from './main.ts'; sum", value: 7 }
    - { code: "import './plain.mjs'", error_has: [ERR_MODULE_NOT_FOUND, "Did you mean 'a.ts'?"] }

- name: a file's missing export, and module syntax in CommonJS, are named
  files:
    empty.mjs: "export {}"
    imports.mjs: "import { gone } from './empty.mjs'"
    exports.mjs: "export { gone as here } from './empty.mjs'"
    mixed.cjs: "import './empty.mjs'"
  cells:
    - { code: "import './imports.mjs'", error_has: ["'./empty.mjs' does not provide an export named 'gone'"] }
    - { code: "import './exports.mjs'", error_has: ["'./empty.mjs' does not provide an export named 'gone'"] }
    - { code: "require('./mixed.cjs')", error_has: [Cannot use import statement outside a module, mixed.cjs] }
