# Session names in the default, stateful mode.

- name: every keyword redeclares one variable
  cells:
    - code: |-
        var x = 1; const read = () => x
    - code: |-
        let x = 2; read()
      value: 2
    - code: |-
        const x = 3; read()
      value: 3
    - code: |-
        function x() { return 4 }
        read()()
      value: 4
    - code: |-
        class x { static n = 5 }
        read().n
      value: 5
    - code: |-
        import { sep as x } from 'node:path'; read()
      value: "/"
    - code: |-
        var x = 7; read()
      value: 7

- name: an initialiser reads the old value
  cells:
    - code: |-
        const n = 1, list = [1]
    - code: |-
        const n = n + 1; let list = [...list, n]; list
      value: [1, 2]
    - code: |-
        const [n, list] = [list, n]; [n, list]
      value: [[1, 2], 2]

- name: the old value is readable before its redeclaration
  cells:
    - code: |-
        let x = 'old'
    - code: |-
        const before = x; let x = 'new'; [before, x]
      value: ["old", "new"]

- name: duplicates at the top level apply in order
  cells:
    - code: |-
        const a = 1; const first = a; let a = a + 1; var a = a * 10; [first, a]
      value: [1, 20]
    - code: |-
        const b = 1, b = b + 1; b
      value: 2

- name: duplicates in a function are one variable
  cells:
    - code: |-
        function f() { const a = 1; const get = () => a; const a = a + 1; let a = a * 5; return get() }
        [f(), typeof a]
      value: [10, "undefined"]

- name: duplicates in a block stay in the block
  cells:
    - code: |-
        const a = 'outer'; let seen
        { const a = 1; const a = a + 1; seen = a }
        [a, seen]
      value: ["outer", 2]

- name: duplicates in switch cases
  cells:
    - code: |-
        function f(k) { switch (k) { case 1: const r = 'one'; return r; default: const r = 'other'; return r } }
        [f(1), f(2)]
      value: ["one", "other"]

- name: duplicates in methods, static blocks and arrows
  cells:
    - code: |-
        class A {
          static { const n = 1; const n = n + 1; A.n = n }
          m() { let n = 3; let n = n + 1; return n }
        }
        const arrow = async () => { const n = 5; var n = n + 1; return n };
        [A.n, new A().m(), await arrow()]
      value: [2, 4, 6]

- name: duplicates in a loop body are fresh for each iteration
  cells:
    - code: |-
        const fns = []
        for (const i of [1, 2]) { const v = i; const v = v * 10; fns.push(() => v) }
        fns.map(f => f())
      value: [10, 20]

- name: a constant takes every form of assignment
  cells:
    - code: |-
        const c = 1
    - code: |-
        c = 2; c += 3; c++; c **= 2; c
      value: 36
    - code: |-
        [c] = [7]; c
      value: 7
    - code: |-
        ({ c } = { c: null }); c ??= 8; c
      value: 8
    - code: |-
        for (c of [9, 10]) {}
        c
      value: 10

- name: a local constant is assignable at any depth
  cells:
    - code: |-
        function f() { const n = 1; { (() => { n += 1 })() } return n }
        f()
      value: 2
    - code: |-
        function g() { 'use strict'; const n = 1; n = 3; return n }
        g()
      value: 3

- name: a loop constant is assignable
  cells:
    - code: |-
        const out = []
        for (const i = 0; i < 3; i++) out.push(i)
        for (const s of ['a']) { s += '!'; out.push(s) }
        out
      value: [0, 1, 2, "a!"]

- name: an older function assigns to a session constant
  cells:
    - code: |-
        const count = 0; function bump() { count++ }
    - code: |-
        const count = 10; bump(); bump()
    - code: |-
        count
      value: 12

- name: a declaration without an initialiser keeps the value
  cells:
    - code: |-
        let x = 5
    - code: |-
        let x; x
      value: 5
    - code: |-
        var x; x
      value: 5
    - code: |-
        const x; x
      value: 5
    - code: |-
        let x = undefined; x
      text: "undefined"

- name: a new name without an initialiser is undefined
  cells:
    - code: |-
        let a; var b; const c
    - code: |-
        [a, b, c]
      text: "[ undefined, undefined, undefined ]"

- name: a let in a loop body starts undefined each time
  cells:
    - code: |-
        const seen = []
        for (let i = 0; i < 2; i++) { let v; seen.push(typeof v); v = i }
        seen
      value: ["undefined", "undefined"]

- name: an older function sees a name declared later
  cells:
    - code: |-
        const get = () => later
    - code: |-
        get()
      error_has: ["ReferenceError", "later"]
    - code: |-
        const later = 3; get()
      value: 3

- name: a copied function stays the old one
  cells:
    - code: |-
        function f() { return 1 }
        const copy = f, call = () => f()
    - code: |-
        function f() { return 2 }
        [copy(), call()]
      value: [1, 2]

- name: parameters and catch variables shadow session names
  cells:
    - code: |-
        const x = 'session'
    - code: |-
        const f = x => { x = 'param'; return x }
        try { throw 1 } catch (x) { x = 'caught' }
        [f(), x]
      value: ["param", "session"]

- name: calls and iterations keep separate scopes
  cells:
    - code: |-
        const make = () => { let n = 0; return () => ++n }
        const a = make(), b = make(), fns = []
        for (let i = 0; i < 3; i++) fns.push(() => i)
    - code: |-
        [a(), a(), b(), fns.map(f => f()), typeof i]
      value: [1, 2, 1, [0, 1, 2], "undefined"]

- name: new functions of every kind hoist
  cells:
    - code: |-
        const r = [plain(), await later(), [...gen()]]
        function plain() { return 1 }
        async function later() { return 2 }
        function* gen() { yield 3 }
        r
      value: [1, 2, [3]]

- name: a replacing function takes over when it is reached
  cells:
    - code: |-
        function f() { return 'old' }
    - code: |-
        const before = f()
        function f() { return 'new' }
        [before, f()]
      value: ["old", "new"]

- name: a replacing function or class that is not reached changes nothing
  cells:
    - code: |-
        function f() { return 'old' }
        class K { static v = 'old' }
    - code: |-
        throw new Error('stop')
        function f() { return 'new' }
        class K { static v = 'new' }
      error_has: ["PTC-X001"]
    - code: |-
        [f(), K.v]
      value: ["old", "old"]

- name: instances keep their class after it is replaced
  cells:
    - code: |-
        class A { v() { return 1 } }
        const a = new A()
    - code: |-
        class A { v() { return 2 } }
        [a.v(), new A().v(), a instanceof A]
      value: [1, 2, false]

- name: a class that fails to evaluate keeps the old one
  cells:
    - code: |-
        class A { static v = 1 }
    - code: |-
        class A { static v = JSON.parse('{') }
      error_has: ["SyntaxError"]
    - code: |-
        A.v
      value: 1

- name: var in control flow is a session name
  cells:
    - code: |-
        if (true) { var a = 1 }
        for (var i = 0; i < 3; i++) {}
        for (var k in { p: 1 }) {}
        for (var [v] of [[4]]) {}
        try { var t = 5 } finally { var u = 6 }
        switch (1) { case 1: var s = 7 }
        for await (var w of [8]) {}
    - code: |-
        [a, i, k, v, t, u, s, w]
      value: [1, 3, "p", 4, 5, 6, 7, 8]

- name: var in a branch that is not taken keeps the old value
  cells:
    - code: |-
        const x = 1
    - code: |-
        if (false) { var x = 2 }
        x
      value: 1

- name: var in a function is local
  cells:
    - code: |-
        function f() { var hidden = 1; return hidden }
        f()
      value: 1
    - code: |-
        typeof hidden
      value: "undefined"

- name: a pattern declares all its names
  cells:
    - code: |-
        const { a, b: [c, , d = 4, ...e], ['k' + 1]: f, ...rest } = { a: 1, b: [2, 3, undefined, 5], k1: 6, z: 7 }
    - code: |-
        [a, c, d, e, f, rest]
      value: [1, 2, 4, [5], 6, {"z": 7}]

- name: a default in a pattern sees the new values before it
  cells:
    - code: |-
        const a = 'old'
    - code: |-
        const { a, b = a } = { a: 'new' }; b
      value: "new"

- name: a failed object pattern changes nothing
  cells:
    - code: |-
        const a = 'old'
    - code: |-
        const { a, fresh, b: { c } } = { a: 'new', fresh: 1, b: null }
      error_has: ["TypeError"]
    - code: |-
        a
      value: "old"
    - code: |-
        fresh
      error_has: ["ReferenceError"]

- name: a failed array pattern changes nothing
  cells:
    - code: |-
        var a = 'old'; function* items() { yield 'new'; throw new RangeError('dry') }
    - code: |-
        var [a, b] = items()
      error_has: ["RangeError: dry"]
    - code: |-
        a
      value: "old"

- name: a rejected default in a pattern changes nothing
  cells:
    - code: |-
        let a = 'old'
    - code: |-
        let [a, b = await Promise.reject(new RangeError('no'))] = ['new']
      error_has: ["RangeError: no"]
    - code: |-
        a
      value: "old"

- name: each declarator stands alone
  cells:
    - code: |-
        const b = 'old'
    - code: |-
        const a = 1, b = null.x, c = 3
      error_has: ["TypeError"]
    - code: |-
        [a, b]
      value: [1, "old"]
    - code: |-
        c
      error_has: ["ReferenceError"]

- name: a failed declaration does not hide a global
  cells:
    - code: |-
        const Map = null.x
      error_has: ["TypeError"]
    - code: |-
        new Map([[1, 2]]).size
      value: 1

- name: a throw keeps assignments, mutations and outside effects
  cells:
    - code: |-
        let n = 0; const list = []
    - code: |-
        n = 1; list.push('a'); require('node:fs').writeFileSync('out.txt', 'kept'); throw new Error('stop'); n = 2
      error_has: ["Error: stop"]
    - code: |-
        [n, list, require('node:fs').readFileSync('out.txt', 'utf8')]
      value: [1, ["a"], "kept"]

- name: a return leaves later declarations unreached
  cells:
    - code: |-
        const a = 1; return a; const b = 2
      value: 1
    - code: |-
        b
      error_has: ["ReferenceError"]

- name: functions and classes are named after their variables
  cells:
    - code: |-
        const arrow = () => {}; let fn = function () {}; var K = class {}; const { d = () => {} } = {}
        function plain() {}
        class C {}
        [arrow, fn, K, d, plain, C].map(f => f.name)
      value: ["arrow", "fn", "K", "d", "plain", "C"]
    - code: |-
        arrow = () => 1; const fn = function own() {}; function plain() {}
        [arrow.name, fn.name, plain.name]
      value: ["arrow", "own", "plain"]

- name: a session function is called without a receiver
  cells:
    - code: |-
        function who() { 'use strict'; return typeof this }
    - code: |-
        [who(), who?.(), who``]
      value: ["undefined", "undefined", "undefined"]

- name: shorthand properties read session names
  cells:
    - code: |-
        const a = 1, 名字 = 2, $ = 3
    - code: |-
        ({ a, 名字, $ })
      value: {"a": 1, "名字": 2, "$": 3}

- name: names of Object.prototype members are ordinary
  cells:
    - code: |-
        const constructor = 1, toString = 2, __proto__ = 3, hasOwnProperty = 4
    - code: |-
        [constructor, toString, __proto__, hasOwnProperty]
      value: [1, 2, 3, 4]

- name: shadowing a builtin does not disturb later cells
  cells:
    - code: |-
        const Object = 1, Promise = 2, JSON = 3, Symbol = 4, Array = 5, Reflect = 6, Error = 7
    - code: |-
        const { a, ...rest } = await tools.echo({ a: 1, b: 2 }); [a, rest, Promise]
      value: [1, {"b": 2}, 2]

- name: using a function above the declaration that changes it gives a warning
  cells:
    - code: const v = main(); function main() { return h() }; function h() { return 1 }; v
      value: 1
      logs: []
    - code: const v = main(); function main() { return h() }; function h() { return 2 }; v
      value: 1
      logs: ["warning: code that runs above the new declaration of h gets the earlier one"]
    - code: const old = h; function main() { return h() }; function h() { return old() + 1 }; main()
      value: 3
      logs: []
    - code: class Q { static v = h() }; function h() { return 4 }; Q.v
      value: 3
      logs_has: [new declaration of h]
    - code: const copy = h, got = copy(); function h() { return 5 }; got
      value: 4
      logs_has: [new declaration of h]
    - code: const api = { run() { return h() } }; function h() { return 6 }; api.run()
      value: 6
      logs: []

- name: a closure that a default calls sees the pattern's earlier names
  cells:
    - { code: "const { a, sum = [1].map(n => n + a)[0] } = { a: 1 }; sum", value: 2 }
    - { code: "const { a, [(() => a)()]: found, later = () => a } = { a: 'b', b: 3 }; found", value: 3 }
    - { code: "a = 4; later()", value: 4 }
    - { code: "const { a, read = () => a, got = read() } = { a: 5 }; got", value: 5 }

- name: protected mode hoists the last of two functions
  cells:
    - code: function f() { return 1 }; var early = f(); function f() { return 2 }; early
      bindingUpdates: protected
      value: 2

- name: a name that was only assigned is listed, and a declaration keeps its value
  cells:
    - code: total = 5; other = [1]; const declared = 0
    - { code: "(await repl.bindings()).map(({ name, preview }) => `${name} ${preview}`)", value: [declared 0, "other [ 1 ]", total 5] }
    - { code: "let total; var other; [total, other]", value: [5, [1]] }
