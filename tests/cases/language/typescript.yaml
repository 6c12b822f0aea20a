# TypeScript is compiled and never type-checked.

- name: types are not checked
  cells:
    - code: |-
        const n: number = 'text'; const m: Missing<string> = 1; [n, m]
      value: ["text", 1]

- name: assertions vanish
  cells:
    - code: |-
        const o = { a: 1 } as const satisfies object; [o!.a, <number>o.a, o.a as unknown as string]
      value: [1, 1, 1]
    - code: |-
        let n = 1; (n as any) = 2; n!++; n
      value: 3

- name: generics vanish
  cells:
    - code: |-
        const id = <T,>(v: T): T => v
        class Box<in out T extends object = {}> { v?: T }
        const bound = id<string>;
        [id<number>(1), bound('a'), new Map<string, Array<number>>().size, new Box<{}>() instanceof Box]
      value: [1, "a", 0, true]

- name: types declare no names
  cells:
    - code: |-
        type A = 1; interface B { x: A }
    - code: |-
        [typeof A, typeof B]
      value: ["undefined", "undefined"]

- name: a type leaves the value of its name alone
  cells:
    - code: |-
        const User = 1
    - code: |-
        interface User { id: number }
        User
      value: 1

- name: declare vanishes
  cells:
    - code: |-
        const known = 1
    - code: |-
        declare const known: number; declare function ghost(): void; declare class Shade {}
        declare enum E { A }
        declare namespace N { const v: number }
        declare global { var g: number }
        [known, typeof ghost, typeof Shade, typeof E, typeof N]
      value: [1, "undefined", "undefined", "undefined", "undefined"]

- name: overloads leave one function
  cells:
    - code: |-
        function size(v: string): number
        function size(v: unknown[]): number
        function size(this: void, v: any) { return v.length }
    - code: |-
        [size('ab'), size([1]), size.length]
      value: [2, 1, 1]

- name: class modifiers vanish
  cells:
    - code: |-
        abstract class A { abstract m(): number; declare ghost: string; protected readonly n: number = 1; [k: string]: any }
    - code: |-
        class B extends A implements Object { override m() { return this.n } }
        [new B().m(), Object.keys(new B())]
      value: [1, ["n"]]

- name: numeric enums map both ways
  cells:
    - code: |-
        enum E { A, B = 5, C }
    - code: |-
        E
      value: {"0": "A", "5": "B", "6": "C", "A": 0, "B": 5, "C": 6}

- name: string and computed enum members
  cells:
    - code: |-
        const base = 10
    - code: |-
        enum S { Up = 'up' }
        enum F { R = 1 << 0, W = 1 << 1, RW = R | W, Len = 'abc'.length, Far = base + 1 }
        [S, F.RW, F.Len, F.Far]
      value: [{"Up": "up"}, 3, 3, 11]

- name: a const enum lasts into later cells
  cells:
    - code: |-
        const enum Dir { Up = 1, Down }
        Dir.Down
      value: 2
    - code: |-
        Dir.Up
      value: 1

- name: enums merge within a cell
  cells:
    - code: |-
        enum E { A }
        enum E { B = 1 }
        [E.A, E.B]
      value: [0, 1]

- name: an older function sees a redeclared enum
  cells:
    - code: |-
        enum E { A = 1 }
        const get = () => E.A
    - code: |-
        enum E { A = 2 }
        get()
      value: 2

- name: an enum in a function is local
  cells:
    - code: |-
        function f() { enum Local { A = 3 } return Local.A }
        [f(), typeof Local]
      value: [3, "undefined"]

- name: namespaces export only what they mark
  cells:
    - code: |-
        namespace N { const hidden = 2; export let n = 1; export function bump() { return n += hidden } }
    - code: |-
        [N.bump(), N.n, typeof N.hidden, typeof hidden]
      value: [3, 3, "undefined", "undefined"]

- name: namespaces nest and have aliases
  cells:
    - code: |-
        namespace A.B { export const v = 1; export enum E { X = 2 } }
        import Inner = A.B
    - code: |-
        [A.B.v, Inner.E.X]
      value: [1, 2]

- name: a namespace merges with a function or class in its cell
  cells:
    - code: |-
        function f() { return 1 }
        namespace f { export const tag = 'f' }
        class K {}
        namespace K { export const tag = 'K' }
    - code: |-
        [f(), f.tag, K.tag, new K() instanceof K]
      value: [1, "f", "K", true]

- name: parameter properties are set after super
  cells:
    - code: |-
        class A { constructor(public a: number, private readonly b = 2) {} }
    - code: |-
        class B extends A { constructor(protected c: number) { super(c + 1) } }
        ({ ...new B(3) })
      value: {"a": 4, "b": 2, "c": 3}

- name: a method decorator comes from an earlier cell
  cells:
    - code: |-
        const seen = []
        function twice(fn, ctx) { seen.push(ctx.kind, ctx.name, ctx.static); return function (...a) { return fn.apply(this, a) * 2 } }
    - code: |-
        class A { @twice m(n: number) { return n + 1 } }
        [new A().m(1), seen]
      value: [4, ["method", "m", false]]

- name: a class decorator replaces the class
  cells:
    - code: |-
        const tagged = (K, ctx) => class extends K { tag = ctx.name }
        @tagged class A {}
    - code: |-
        new A().tag
      value: "A"

- name: field and accessor decorators
  cells:
    - code: |-
        const plus = n => () => v => v + n
        const loud = target => ({ get() { return target.get.call(this) + '!' } })
        class A { @plus(1) n = 1; @loud accessor s = 'a' }
    - code: |-
        const a = new A(); a.s = 'b'; [a.n, a.s]
      value: [2, "b!"]

- name: decorators apply from the inside and add initialisers
  cells:
    - code: |-
        const order = []
        const mark = name => (_, ctx) => { order.push(name); if (name === 'inner') ctx.addInitializer(() => { order.push('init') }) }
        @mark('class') class A { @mark('outer') @mark('inner') m() {} }
        new A(); order
      value: ["inner", "outer", "class", "init"]

- name: using disposes in reverse order at the end of a block
  cells:
    - code: |-
        const log = [], open = name => ({ [Symbol.dispose]() { log.push(name) } })
    - code: |-
        { using a = open('a'), none = null, b = open('b'); log.push('body') }
        log
      value: ["body", "b", "a"]

- name: a top-level using is disposed when its cell ends
  cells:
    - code: |-
        const log = []
    - code: |-
        using r = { [Symbol.dispose]() { log.push('closed') } }; const during = log.length; during
      value: 0
    - code: |-
        [log, during]
      value: [["closed"], 0]

- name: using disposes when the cell throws
  cells:
    - code: |-
        const log = []
    - code: |-
        using r = { [Symbol.dispose]() { log.push('closed') } }; throw new Error('stop')
      error_has: ["Error: stop"]
    - code: |-
        log
      value: ["closed"]

- name: await using waits for the disposal
  cells:
    - code: |-
        const log = [], open = () => ({ async [Symbol.asyncDispose]() { await new Promise(r => setTimeout(r, 1)); log.push('closed') } })
    - code: |-
        { await using r = open(); log.push('body') }
        log
      value: ["body", "closed"]
    - code: |-
        await using top = open(); return log.length
      value: 2
    - code: |-
        log.length
      value: 3

- name: a failed disposal suppresses the first error
  cells:
    - code: |-
        try { using r = { [Symbol.dispose]() { throw 'second' } }; throw 'first' } catch (e) { return [e.name, e.error, e.suppressed] }
      value: ["SuppressedError", "second", "first"]

- name: using refuses what cannot be disposed
  cells:
    - code: |-
        { using r = {} }
      error_has: ["TypeError"]

- name: JSX is a syntax error
  cells:
    - code: |-
        const el = <div className="a">hi</div>
      error_has: ["PTC-C001"]

- name: an enum counts on from a member that is worked out
  cells:
    - code: const base = 10
    - code: enum Y { A = base, B, 'c-d', E = 1, F }; [Y.B, Y['c-d'], Y.F, Y[11]]
      value: [11, 12, 2, B]
