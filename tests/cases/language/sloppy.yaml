# A cell is sloppy-mode code.

- name: with reads the object, then session names
  cells:
    - code: |-
        const a = 'session', b = 'session'
    - code: |-
        with ({ a: 'object' }) { return [a, b] }
      value: ["object", "session"]

- name: with assigns to the object
  cells:
    - code: |-
        let a = 1; const o = { a: 1 }
    - code: |-
        with (o) { a = 2 }
        [a, o.a]
      value: [1, 2]

- name: legacy octal literals and escapes
  cells:
    - code: |-
        [010, 089, '\101']
      value: [8, 89, "A"]

- name: words reserved in strict mode are names
  cells:
    - code: |-
        let package = 1, public = 2, private = 3, static = 4; var interface = 5
    - code: |-
        [package, public, private, static, interface]
      value: [1, 2, 3, 4, 5]

- name: assigning an unknown name makes a global
  cells:
    - code: |-
        made = 1; (function () { inner = 2 })()
    - code: |-
        [made, globalThis.made, inner]
      value: [1, 1, 2]
    - code: |-
        delete made; typeof made
      value: "undefined"

- name: a declaration takes over from an implicit global
  cells:
    - code: |-
        v = 1; const get = () => v
    - code: |-
        const v = v + 1; get()
      value: 2

- name: failed writes are silent
  cells:
    - code: |-
        const o = Object.freeze({ a: 1 }); o.a = 2; o.b = 3; [o, delete o.a]
      value: [{"a": 1}, false]

- name: functions get the global object and mapped arguments
  cells:
    - code: |-
        function f(a) { arguments[0] = 2; return [this === globalThis, a] }
        f(1)
      value: [true, 2]

- name: parameters may repeat
  cells:
    - code: |-
        function f(a, a) { return a }
        f(1, 2)
      value: 2

- name: imports and exports do not make a cell strict
  cells:
    - code: |-
        import { sep } from 'node:path'; export const n = 010; loose = sep; [n, loose]
      value: [8, "/"]

- name: strict functions and classes stay strict
  cells:
    - code: |-
        (function () { 'use strict'; unknownA = 1 })()
      error_has: ["ReferenceError"]
    - code: |-
        class K { m() { unknownB = 1 } }
        new K().m()
      error_has: ["ReferenceError"]

- name: a function in a block is visible after it
  cells:
    - code: |-
        function outer() { { function inner() { return 1 } } return inner() }
        outer()
      value: 1

- name: labels work at the top level
  cells:
    - code: |-
        let n = 0
        outer: for (const a of [1, 2]) { for (;;) { n += await a; continue outer } }
        n
      value: 3
