# Calling the host's tools.

- name: JSON goes to a tool and back
  cells:
    - code: |-
        await tools.echo({ a: [1, null, { b: '中😀' }] })
      value: {"a": [1, null, {"b": "中😀"}]}

- name: a call is a promise, awaited as the result
  cells:
    - code: |-
        const p = tools.echo({ n: 1 }); p instanceof Promise
      value: true
    - code: |-
        tools.echo({ n: 2 })
      value: {"n": 2}

- name: concurrent calls get their own answers
  cells:
    - code: |-
        const all = await Promise.all(Array.from({ length: 100 }, (_, i) => tools.echo({ i })))
        all.filter((r, i) => r.i === i).length
      value: 100

- name: a name need not be an identifier
  cells:
    - code: |-
        await tools['odd-name.v2']({ n: 1 })
      value: {"n": 1}

- name: no argument is an empty object
  cells:
    - code: |-
        await tools.echo()
      value: {}

- name: a failure is a ToolCallError
  cells:
    - code: |-
        await tools.fail({ message: 'no luck' }).catch(e => [e instanceof ToolCallError, e instanceof Error, e.name, e.toolName, e.message])
      value: [true, true, "ToolCallError", "fail", "no luck"]

- name: an uncaught failure keeps earlier answers
  cells:
    - code: |-
        const first = await tools.echo({ n: 1 })
        await tools.fail({ message: 'no ' + 'luck' })
      error_has: ["ToolCallError", "no luck"]
      line: 2
    - code: |-
        first
      value: {"n": 1}

- name: one failure leaves other calls alone
  cells:
    - code: |-
        (await Promise.allSettled([tools.fail({ message: 'x' }), tools.echo({})])).map(r => r.status)
      value: ["rejected", "fulfilled"]

- name: saved functions and saved tools work later
  cells:
    - code: |-
        const ask = n => tools.echo({ n }); const saved = tools.echo
    - code: |-
        [await ask(1), await saved({ n: 2 })]
      value: [{"n": 1}, {"n": 2}]

- name: started calls finish before the cell ends
  cells:
    - code: |-
        let got; tools.echo({ n: 1 }).then(r => { got = r }); 'started'
      value: "started"
    - code: |-
        got
      value: {"n": 1}

- name: started calls finish when the cell throws
  cells:
    - code: |-
        let got; tools.echo({ n: 1 }).then(r => { got = r }); throw new Error('stop')
      error_has: ["Error: stop"]
    - code: |-
        got
      value: {"n": 1}

- name: undefined properties are left out
  cells:
    - code: |-
        await tools.echo({ a: undefined, b: { c: undefined, d: 1 } })
      value: {"b": {"d": 1}}

- name: an argument that JSON cannot carry is named by its path
  cells:
    - code: |-
        await tools.echo({ outer: { big: 1n } })
      error_has: ["outer.big"]
    - code: |-
        await tools.echo({ outer: { fn() {} } })
      error_has: ["outer.fn"]
    - code: |-
        await tools.echo({ outer: { n: NaN } })
      error_has: ["outer.n"]
    - code: |-
        const loop = {}; loop.again = loop
    - code: |-
        await tools.echo({ outer: loop })
      error_has: ["outer.again"]

- name: an own __proto__ key survives a round trip
  cells:
    - code: |-
        const r = await tools.echo(JSON.parse('{"__proto__":{"x":1}}')); [Object.keys(r), 'x' in r]
      value: [["__proto__"], false]

- name: an answer is a copy
  cells:
    - code: |-
        const sent = { list: [1] }; const back = await tools.echo(sent); back.list.push(2); [sent, back]
      value: [{"list": [1]}, {"list": [1, 2]}]
