# The protected mode, and switching between modes.

- name: every keyword conflicts with an existing name
  cells:
    - code: |-
        let x = 1
      bindingUpdates: protected
    - code: |-
        let x = 2
      bindingUpdates: protected
      error_has: ["PTC-N001"]
    - code: |-
        const x = 2
      bindingUpdates: protected
      error_has: ["PTC-N001"]
    - code: |-
        var x = 2
      bindingUpdates: protected
      error_has: ["PTC-N001"]
    - code: |-
        function x() {}
      bindingUpdates: protected
      error_has: ["PTC-N001"]
    - code: |-
        class x {}
      bindingUpdates: protected
      error_has: ["PTC-N001"]
    - code: |-
        import { sep as x } from 'node:path'
      bindingUpdates: protected
      error_has: ["PTC-N001"]
    - code: |-
        const { y: [x] } = { y: [2] }
      bindingUpdates: protected
      error_has: ["PTC-N001"]
    - code: |-
        x
      bindingUpdates: protected
      value: 1

- name: a conflict runs nothing
  cells:
    - code: |-
        const seen = []
      bindingUpdates: protected
    - code: |-
        console.log('ran'); const fresh = 1
        const seen = 2
      bindingUpdates: protected
      error_has: ["PTC-N001", "unchanged"]
      line: 2
      logs: []
    - code: |-
        [seen, typeof fresh]
      bindingUpdates: protected
      value: [[], "undefined"]

- name: a conflict lists every name
  cells:
    - code: |-
        const alpha = 1, beta = 2
      bindingUpdates: protected
    - code: |-
        const alpha = 3



        const beta = 4
      bindingUpdates: protected
      error_has: ["PTC-N001", "alpha", "beta"]

- name: a declaration without an initialiser conflicts
  cells:
    - code: |-
        var x = 1
      bindingUpdates: protected
    - code: |-
        var x
      bindingUpdates: protected
      error_has: ["PTC-N001"]
    - code: |-
        let x
      bindingUpdates: protected
      error_has: ["PTC-N001"]

- name: a constant needs an initialiser
  cells:
    - code: |-
        const x
      bindingUpdates: protected
      error_has: ["PTC-C001"]

- name: duplicates in a nested scope are a syntax error
  cells:
    - code: |-
        function f() { let a = 1; let a = 2 }
      bindingUpdates: protected
      error_has: ["PTC-C001"]
    - code: |-
        { const a = 1; const a = 2 }
      bindingUpdates: protected
      error_has: ["PTC-C001"]

- name: duplicates at the top level run nothing
  cells:
    - code: |-
        console.log('ran'); let a = 1; let a = 2
      bindingUpdates: protected
      error_has: ["unchanged"]
      logs: []

- name: var may repeat within a cell
  cells:
    - code: |-
        var a = 1; var a = a + 1; a
      bindingUpdates: protected
      value: 2

- name: a constant cannot be assigned
  cells:
    - code: |-
        const c = 1; const set = () => { c = 3 }
      bindingUpdates: protected
    - code: |-
        c = 2
      bindingUpdates: protected
      error_has: ["TypeError"]
    - code: |-
        c++
      bindingUpdates: protected
      error_has: ["TypeError"]
    - code: |-
        [c] = [2]
      bindingUpdates: protected
      error_has: ["TypeError"]
    - code: |-
        set()
      bindingUpdates: protected
      error_has: ["TypeError"]
    - code: |-
        c
      bindingUpdates: protected
      value: 1

- name: a local constant cannot be assigned
  cells:
    - code: |-
        function f() { const n = 1; n = 2 }
        f()
      bindingUpdates: protected
      error_has: ["TypeError"]

- name: an import cannot be assigned
  cells:
    - code: |-
        import { sep } from 'node:path'
      bindingUpdates: protected
    - code: |-
        sep = '|'
      bindingUpdates: protected
      error_has: ["TypeError"]
    - code: |-
        sep
      bindingUpdates: protected
      value: "/"

- name: variables and the contents of constants are writable
  cells:
    - code: |-
        let a = 1; var b = 1; const o = {}
      bindingUpdates: protected
    - code: |-
        a++; b++; o.n = 2; [a, b, o]
      bindingUpdates: protected
      value: [2, 2, {"n": 2}]

- name: nested scopes may shadow a session name
  cells:
    - code: |-
        const x = 1
      bindingUpdates: protected
    - code: |-
        let seen; { const x = 2; seen = x }
        [x, seen, (x => x)(3)]
      bindingUpdates: protected
      value: [1, 2, 3]

- name: failed and unreached declarations leave their names free
  cells:
    - code: |-
        const { a, b: { c } } = { a: 1 }; const d = 1
      bindingUpdates: protected
      error_has: ["TypeError"]
    - code: |-
        const a = 2, c = 3, d = 4; [a, c, d]
      bindingUpdates: protected
      value: [2, 3, 4]

- name: a constant from the stateful mode stays writable
  cells:
    - code: |-
        const c = 1
    - code: |-
        c = 2; c
      bindingUpdates: protected
      value: 2
    - code: |-
        const c = 3
      bindingUpdates: protected
      error_has: ["PTC-N001"]

- name: the stateful mode redeclares a protected name
  cells:
    - code: |-
        const c = 1; const get = () => c
      bindingUpdates: protected
    - code: |-
        const c = 2; get()
      value: 2
