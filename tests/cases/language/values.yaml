# Plain JSON is a value. Anything else is text, as Node's inspect shows it.

- name: a JSON tree is a value
  cells:
    - code: |-
        ({ a: [1, -2.5, null, true], b: { '': 'é中😀\n"' }, c: [] })
      value: {"a": [1, -2.5, null, true], "b": {"": "é中😀\n\""}, "c": []}

- name: numbers keep their precision
  cells:
    - code: |-
        [0.1 + 0.2, 2 ** 53 - 1]
      value: [0.30000000000000004, 9007199254740991]

- name: numbers that JSON lacks are text
  cells:
    - code: |-
        NaN
      text: "NaN"
    - code: |-
        [Infinity, -Infinity]
      text: "[ Infinity, -Infinity ]"
    - code: |-
        2n ** 64n
      text: "18446744073709551616n"

- name: negative zero is text
  cells:
    - code: |-
        -0
      text: "-0"
    - code: |-
        ({ z: -0 })
      text: "{ z: -0 }"

- name: undefined members are not dropped
  cells:
    - code: |-
        ({ a: undefined })
      text: "{ a: undefined }"
    - code: |-
        [1, undefined]
      text: "[ 1, undefined ]"

- name: holes are not filled
  cells:
    - code: |-
        [1, , 3]
      text: "[ 1, <1 empty item>, 3 ]"
    - code: |-
        new Array(4)
      text: "[ <4 empty items> ]"

- name: extra keys of an array are not dropped
  cells:
    - code: |-
        Object.assign([1], { total: 9 })
      text: "[ 1, total: 9 ]"

- name: a shared reference is still JSON
  cells:
    - code: |-
        const s = { n: 1 }; [s, { s }]
      value: [{"n": 1}, {"s": {"n": 1}}]

- name: a cycle is text
  cells:
    - code: |-
        const o = {}; o.self = o; o
      text: "<ref *1> { self: [Circular *1] }"
    - code: |-
        const a = [1]; a.push(a); a
      text: "<ref *1> [ 1, [Circular *1] ]"

- name: an own __proto__ key is data
  cells:
    - code: |-
        JSON.parse('{"__proto__":{"x":1},"y":2}')
      value: {"__proto__": {"x": 1}, "y": 2}

- name: getters never run
  cells:
    - code: |-
        let runs = 0; ({ get a() { return ++runs } })
      text: "{ a: [Getter] }"
    - code: |-
        Object.defineProperty([], 0, { get: () => ++runs, enumerable: true })
      text: "[ [Getter] ]"
    - code: |-
        runs
      value: 0

- name: toJSON never runs
  cells:
    - code: |-
        let runs = 0; ({ toJSON() { return ++runs } })
      text: "{ toJSON: [Function: toJSON] }"
    - code: |-
        class M { n = 1; toJSON() { return ++runs } }
        new M()
      text: "M { n: 1 }"
    - code: |-
        runs
      value: 0

- name: a toJSON key that holds data is data
  cells:
    - code: |-
        ({ toJSON: 1 })
      value: {"toJSON": 1}

- name: collections are text
  cells:
    - code: |-
        new Map([['a', { b: 1 }]])
      text: "Map(1) { 'a' => { b: 1 } }"
    - code: |-
        ({ s: new Set([1, 'x']) })
      text: "{ s: Set(2) { 1, 'x' } }"

- name: dates, patterns and symbols are text
  cells:
    - code: |-
        new Date(0)
      text: "1970-01-01T00:00:00.000Z"
    - code: |-
        /a+/gi
      text: "/a+/gi"
    - code: |-
        Symbol('s')
      text: "Symbol(s)"

- name: functions and classes are text
  cells:
    - code: |-
        const f = async () => {}; f
      text: "[AsyncFunction: f]"
    - code: |-
        class A {} class B extends A {}
        B
      text: "[class B extends A]"

- name: bytes are text
  cells:
    - code: |-
        new Uint8Array([1, 2])
      text: "Uint8Array(2) [ 1, 2 ]"
    - code: |-
        Buffer.from('hi')
      text: "<Buffer 68 69>"

- name: boxed values and array subclasses are text
  cells:
    - code: |-
        new Number(1)
      text: "[Number: 1]"
    - code: |-
        class Row extends Array {}
        Row.of(1, 2)
      text: "Row(2) [ 1, 2 ]"

- name: a returned error is a result
  cells:
    - code: |-
        new TypeError('only ' + 'returned')
      text_has: ["TypeError: only returned"]

- name: deep JSON is not abbreviated
  cells:
    - code: |-
        [[[[[[{ a: { b: { c: 1 } } }]]]]]]
      value: [[[[[[{"a": {"b": {"c": 1}}}]]]]]]

- name: a lone surrogate leaves as a replacement character
  cells:
    - code: |-
        const half = '😀'[0]; ({ half })
      value: {"half": "�"}
    - code: |-
        half + '😀'[1]
      value: "😀"

- name: replacing JSON.stringify does not change results
  cells:
    - code: |-
        JSON.stringify = () => 'broken'; ({ a: 1 })
      value: {"a": 1}
