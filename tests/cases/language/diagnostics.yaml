# Codes, states and positions. Columns count characters of the cell as written.

- name: a syntax error runs nothing
  cells:
    - code: |-
        console.log('ran'); const a = 1
        const b = ;
      error_has: ["error[PTC-C001]", "--> current:2:11", "const b = ;", "^", "phase: parse", "state: unchanged"]
      line: 2
      column: 11
      logs: []
    - code: |-
        typeof a
      value: "undefined"

- name: an exception is shown at its line
  cells:
    - code: |-
        const a = 1
        throw new RangeError('too ' + 'far')
      error_has: ["error[PTC-X001]", "RangeError: too far", "--> current:2:7", "throw new RangeError('too ' + 'far')", "phase: execute", "state: partially-applied"]
      line: 2
      column: 7

- name: a failed read points at the property
  cells:
    - code: |-
        const o = {}
    - code: |-
        o.a.deep
      error_has: ["TypeError"]
      line: 1
      column: 5

- name: a position after types
  cells:
    - code: |-
        interface P {
          n: number
        }
        const p: Record<string, P | undefined> = {}; (p.a as P).size
      error_has: ["TypeError"]
      line: 4
      column: 57

- name: a position after compiled TypeScript
  cells:
    - code: |-
        enum E { A, B }
        namespace N { export const v = 1 }
        class K { constructor(public x: number) {} @(f => f) m() {} }
        using r = null; throw new Error('stop')
      error_has: ["Error: stop"]
      line: 4
      column: 23

- name: a position after imports, patterns and await
  cells:
    - code: |-
        import { sep } from 'node:path'; const { a, b = 2 } = await { a: null }; a.size
      error_has: ["TypeError"]
      line: 1
      column: 76

- name: a position after comments and templates
  cells:
    - code: |-
        /* one
           two */ const s = `a
        b` // three

        /* four */ throw new Error(s)
      error_has: ["PTC-X001"]
      line: 5
      column: 18

- name: positions with CRLF
  cells:
    - code: "const a = 1\r\n\r\n  throw new Error('stop')\r\n"
      error_has: ["Error: stop"]
      line: 3
      column: 9
    - code: "const a = 1\r\nconst b = ;\r\n"
      error_has: ["PTC-C001"]
      line: 2
      column: 11

- name: positions after Chinese text
  cells:
    - code: |-
        // 读取配置
        const 名字 = '你好，世界'; throw new Error(名字)
      error_has: ["Error: 你好，世界"]
      line: 2
      column: 27
    - code: |-
        const 名字 = '你好', 值 = ;
      error_has: ["PTC-C001"]
      line: 1
      column: 22

- name: positions after emoji
  cells:
    - code: |-
        const s = '😀🎉'; s.a.size
      error_has: ["TypeError"]
      line: 1
      column: 21
    - code: |-
        const s = '😀🎉', t = ;
      error_has: ["PTC-C001"]
      line: 1
      column: 21

- name: a tab is one column
  cells:
    - code: "if (true) {\n\t\tthrow new Error('stop')\n}"
      error_has: ["Error: stop"]
      line: 2
      column: 9

- name: a position in an object literal cell
  cells:
    - code: |-
        { a: 1, b: null.size }
      error_has: ["TypeError"]
      line: 1
      column: 17

- name: a position in a chain over several lines
  cells:
    - code: |-
        const o = { a: {} }
        o
          .a
          .b
          .size
      error_has: ["TypeError"]
      line: 5
      column: 4

- name: an error in a function of this cell points into the function
  cells:
    - code: |-
        function check() {
          throw new Error('stop')
        }
        check()
      error_has: ["Error: stop"]
      line: 2
      column: 9

- name: an error in an older function points at the call
  cells:
    - code: |-
        // padding
        // padding
        // padding
        function check() { throw new RangeError('from before') }
    - code: |-
        const a = 1
        check()
      error_has: ["RangeError: from before"]
      line: 2

- name: an error in a module points at the call
  files:
    m.mjs: |
      export function check() { throw new RangeError('from a file') }
  cells:
    - code: |-
        import { check } from './m.mjs'

        check()
      error_has: ["RangeError: from a file"]
      line: 3

- name: an error in a builtin points at the call
  cells:
    - code: |-
        await null
        JSON.parse('{')
      error_has: ["PTC-X001", "SyntaxError"]
      line: 2

- name: an unknown name is a reference error
  cells:
    - code: |-
        const a = 1
        a + absent
      error_has: ["ReferenceError", "absent"]
      line: 2

- name: any value may be thrown
  cells:
    - code: |-
        throw 'plain ' + 'text'
      error_has: ["PTC-X001", "plain text"]
    - code: |-
        throw { status: 400 + 4 }
      error_has: ["PTC-X001", "404"]
    - code: |-
        throw null
      error_has: ["PTC-X001"]
    - code: |-
        throw Object.create(null)
      error_has: ["PTC-X001"]

- name: a cause is shown
  cells:
    - code: |-
        throw new Error('outer', { cause: new Error('in' + 'ner') })
      error_has: ["Error: outer", "inner"]

- name: a stack has the positions of the cell
  cells:
    - code: |-
        type T = 1
        const e: Error = new Error('x'); [e.stack.split('\n')[0], /:2:18\b/.test(e.stack)]
      value: ["Error: x", true]

- name: stale declarations are named
  cells:
    - code: |-
        const report = 'old'; function render() {}
    - code: |-
        JSON.parse('{')



        const report = 'new'
        function render() {}
      error_has: ["report", "render"]

- name: the names of a failed pattern are stale
  cells:
    - code: |-
        const width = 1, height = 2
    - code: |-
        const { width, height } =



          JSON.parse('{')
      error_has: ["width", "height"]

- name: a missing closer gets a ready edit
  cells:
    - code: |-
        if (true) { console.log(1)
      error_has: ["PTC-C001", "edit_run_code", "old_string"]
    - code: |-
        Math.max(1, 2
      error_has: ["PTC-C001", "edit_run_code", "old_string"]
    - code: |-
        const list = [1, 2
      error_has: ["PTC-C001", "edit_run_code", "old_string"]
    - code: |-
        typeof list
      value: "undefined"

- name: two missing closers get a ready edit
  cells:
    - code: |-
        [1].map(n => { return n
      error_has: ["PTC-C001", "edit_run_code", "old_string"]

- name: no edit is offered when a closer would not help
  cells:
    - code: |-
        const a = 1 +
      error_has: ["PTC-C001"]
      error_lacks: ["old_string"]

- name: early errors are syntax errors
  cells:
    - code: |-
        console.log('ran'); break
      error_has: ["PTC-C001"]
      logs: []
    - code: |-
        function f() { import 'node:path' }
      error_has: ["PTC-C001"]
    - code: |-
        const s = 'open
      error_has: ["PTC-C001"]

- name: a cell cannot close a scope that it did not open
  cells:
    - code: |-
        }); (function () {
      error_has: ["PTC-C001"]

- name: reserved names cannot be declared
  cells:
    - code: |-
        let tools
      error_has: ["PTC-N001", "state: unchanged"]
    - code: |-
        class ToolCallError {}
      error_has: ["PTC-N001"]
    - code: |-
        function CapabilityExplorationError() {}
      error_has: ["PTC-N001"]
    - code: |-
        const { a: CodeExecutionError } = {}
      error_has: ["PTC-N001"]
    - code: |-
        import * as tools from 'node:path'
      error_has: ["PTC-N001"]
    - code: |-
        if (true) { var tools = 1 }
      error_has: ["PTC-N001"]

- name: reserved names cannot be assigned
  cells:
    - code: |-
        tools = 1
      error_has: ["tools"]
    - code: |-
        ToolCallError = 1
      error_has: ["ToolCallError"]
    - code: |-
        [await tools.echo({ n: 1 }), typeof ToolCallError]
      value: [{"n": 1}, "function"]

- name: reserved names are free in nested scopes
  cells:
    - code: |-
        function f(tools) { const ToolCallError = 2; return tools + ToolCallError }
        f(1)
      value: 3

- name: capabilities, code and repl may be shadowed
  cells:
    - code: |-
        const capabilities = 1, code = 2, repl = 3
    - code: |-
        [capabilities, code, repl]
      value: [1, 2, 3]

- name: the third identical name error adds a warning
  cells:
    - code: |-
        absent
      error_has: ["ReferenceError"]
    - code: |-
        absent
      error_has: ["ReferenceError"]
      error_lacks: ["PTC-W001"]
    - code: |-
        absent
      error_has: ["ReferenceError", "PTC-W001"]

- name: the third identical exception adds a warning
  cells:
    - code: |-
        null.x
      error_has: ["TypeError"]
    - code: |-
        null.x
      error_has: ["TypeError"]
      error_lacks: ["PTC-W002"]
    - code: |-
        null.x
      error_has: ["TypeError", "PTC-W002"]

- name: a stray token after an expression is named where it stands
  cells:
    - code: "f()) + 1"
      error_has: ["PTC-C001", "Unexpected token ')'", "current:1:4"]
    - code: "名 b c"
      error_has: ["Unexpected token 'b'", "current:1:3"]

- name: a Markdown fence is named
  cells:
    - code: "```ts\n1 + 1\n```"
      error_has: [PTC-C001, remove the Markdown fence]

- name: an error's own data and gathered errors are shown
  cells:
    - code: "throw Object.assign(new Error('http'), { status: 404, body: { a: 1 } })"
      error_has: ["properties: status: 404, body: { a: 1 }"]
    - code: await Promise.any([Promise.reject(new RangeError('one')), Promise.reject(new Error('two'))])
      error_has: ["cause: RangeError: one", "cause: Error: two"]
