# eval, Function, toString and the global object.

- name: direct eval sees local scope
  cells:
    - code: |-
        const x = 'session'; function f(p) { const x = 'local'; return eval('[x, p]') }
    - code: |-
        f(1)
      value: ["local", 1]
    - code: |-
        { const inner = 2; return eval('[x, inner]') }
      value: ["session", 2]

- name: direct eval assigns a session name
  cells:
    - code: |-
        let n = 1; eval('n += 1'); n
      value: 2
    - code: |-
        eval('n += 1'); n
      value: 3

- name: var in direct eval stays in its function
  cells:
    - code: |-
        const v = 'session'; function f() { eval('var v = "local"'); return v }
        [f(), v]
      value: ["local", "session"]

- name: let in eval stays in the eval
  cells:
    - code: |-
        [eval('let hidden = 1; hidden'), typeof hidden]
      value: [1, "undefined"]

- name: indirect eval sees only session names
  cells:
    - code: |-
        const x = 'session'
    - code: |-
        function f() { const x = 'local'; return [(0, eval)('x'), globalThis.eval('x')] }
        f()
      value: ["session", "session"]

- name: Function sees the newest value of a session name
  cells:
    - code: |-
        const k = 2; const scale = new Function('n', 'return n * k'); scale(2)
      value: 4
    - code: |-
        const k = 3; scale(2)
      value: 6
    - code: |-
        Function('k = 5')(); k
      value: 5

- name: async and generator constructors see session names
  cells:
    - code: |-
        const k = 2
    - code: |-
        [await (async () => {}).constructor('return k')(), [...(function* () {}).constructor('yield k')()]]
      value: [2, [2]]

- name: eval sees live imports
  files:
    m.mjs: |
      export let n = 0; export const bump = () => ++n
  cells:
    - code: |-
        import { n, bump } from './m.mjs'
    - code: |-
        bump(); [eval('n'), (0, eval)('n')]
      value: [1, 1]

- name: a syntax error in eval can be caught
  cells:
    - code: |-
        try { eval('1 +') } catch (e) { e instanceof SyntaxError }
      value: true

- name: toString gives the code as written
  cells:
    - code: |-
        const k = 1; function add(a,  b) { /* sum */ return a+b+k }
    - code: |-
        add.toString()
      value: "function add(a,  b) { /* sum */ return a+b+k }"

- name: toString keeps constants and assignments to session names
  cells:
    - code: |-
        let n = 0; const f = () => { const step = 1; n += step }
    - code: |-
        String(f)
      value: "() => { const step = 1; n += step }"

- name: toString of classes and methods
  cells:
    - code: |-
        class A { m() { return '中文' } }
    - code: |-
        [String(A), String(A.prototype.m)]
      value: ["class A { m() { return '中文' } }", "m() { return '中文' }"]

- name: toString drops types and can be evaluated
  cells:
    - code: |-
        function inc<T>(n: number): number { return (n as number) + 1 }
    - code: |-
        [/number|<T>/.test(String(inc)), (0, eval)(`(${inc})`)(1)]
      value: [false, 2]

- name: cells and modules share their globals and error classes
  files:
    m.mjs: |
      export const root = globalThis; export const fail = () => null.x; globalThis.shared = 1
  cells:
    - code: |-
        import { root, fail } from './m.mjs'
    - code: |-
        try { fail() } catch (e) { [root === globalThis, shared, e instanceof TypeError] }
      value: [true, 1, true]
    - code: |-
        try { require('node:fs').readFileSync('absent') } catch (e) { [e instanceof Error, e.code] }
      value: [true, "ENOENT"]
