# What a cell gives as its result.

- name: the last expression is the result
  cells:
    - code: |-
        1; 2; 'three'
      value: "three"

- name: a lone string is a result, not a directive
  cells:
    - code: |-
        'hello'
      value: "hello"

- name: falsy results are values
  cells:
    - code: |-
        0
      value: 0
    - code: |-
        ''
      value: ""
    - code: |-
        false
      value: false
    - code: |-
        null
      value: null

- name: declarations have no value
  cells:
    - code: |-
        const a = 1; let b; var c = 2; function f() {} class K {}
      no_value: true
    - code: |-
        import 'node:path'
      no_value: true
    - code: |-
        type T = string; interface I {}
      no_value: true

- name: an empty cell has no value
  cells:
    - code: |-
        // nothing
      no_value: true
    - code: |-
        ;
      no_value: true

- name: undefined is shown
  cells:
    - code: |-
        return undefined
      text: "undefined"
    - code: |-
        return
      text: "undefined"
    - code: |-
        ({}).missing
      text: "undefined"

- name: a cell that only prints has no value
  cells:
    - code: |-
        console.log('hi')
      no_value: true
      logs: ["hi"]

- name: a cell may print and give a value
  cells:
    - code: |-
        console.log('a', 1); console.error({ b: 2 }); 3
      value: 3
      logs: ["a 1", "{ b: 2 }"]

- name: return ends the cell from any statement
  cells:
    - code: |-
        for (const n of [1, 2, 3]) { if (n === 2) return n * 10 }
        'end'
      value: 20
    - code: |-
        switch (1) { case 1: return 'case' }
      value: "case"

- name: a return that is not taken leaves the last expression
  cells:
    - code: |-
        if (false) return 1
        2
      value: 2

- name: finally runs after return and may replace it
  cells:
    - code: |-
        let done = false; try { return 1 } finally { done = true }
      value: 1
    - code: |-
        done
      value: true
    - code: |-
        try { return 1 } finally { return 2 }
      value: 2

- name: branches have completion values
  cells:
    - code: |-
        if (1 > 2) { 'yes' } else { 'no' }
      value: "no"
    - code: |-
        switch (2) { case 1: 'one'; break; case 2: 'two'; break }
      value: "two"

- name: try has the completion value of its body or handler
  cells:
    - code: |-
        try { 'body' } finally { 'cleanup' }
      value: "body"
    - code: |-
        try { null.x } catch (e) { e.name }
      value: "TypeError"

- name: loops have completion values
  cells:
    - code: |-
        for (const n of [1, 2, 3]) n * 2
      value: 6
    - code: |-
        let i = 0; while (i < 2) { i++; `pass ${i}` }
      value: "pass 2"

- name: an assignment is an expression
  cells:
    - code: |-
        let a; a = 4
      value: 4

- name: trailing comments and semicolons do not hide the result
  cells:
    - code: |-
        1 + 1;; // two
        /* done */
      value: 2

- name: a cell that is one object literal is that object
  cells:
    - code: |-
        {}
      value: {}
    - code: |-
        { a: 1 }
      value: {"a": 1}
    - code: |-
        const x = 1, y = 2
    - code: |-
        { x, y }
      value: {"x": 1, "y": 2}
    - code: |-
        { x }
      value: {"x": 1}
    - code: |-
        // summary
        { ...{ x }, 'b-c': await 2 } // end
      value: {"x": 1, "b-c": 2}

- name: a cell that is one block is still a block
  cells:
    - code: |-
        { const a = 2; a * 3 }
      value: 6
    - code: |-
        typeof a
      value: "undefined"

- name: a promise result is awaited
  cells:
    - code: |-
        Promise.resolve(1)
      value: 1
    - code: |-
        return new Promise(resolve => setTimeout(resolve, 1, 'late'))
      value: "late"
    - code: |-
        (async () => ({ a: await 3 }))()
      value: {"a": 3}

- name: a rejected promise result fails the cell
  cells:
    - code: |-
        Promise.reject(new RangeError('no'))
      error_has: ["PTC-X001", "RangeError: no"]

- name: a promise in a variable is not awaited
  cells:
    - code: |-
        let settle; const p = new Promise(resolve => { settle = resolve })
      no_value: true
    - code: |-
        settle(5); p
      value: 5

- name: a promise inside the result is not awaited
  cells:
    - code: |-
        [Promise.resolve(1)]
      text: "[ Promise { 1 } ]"

- name: microtasks run before timers
  cells:
    - code: |-
        const order = []
        setTimeout(() => order.push('timer'), 0)
        Promise.resolve().then(() => order.push('micro'))
        order.push('sync')
        await new Promise(resolve => setTimeout(resolve, 20))
        order
      value: ["sync", "micro", "timer"]

- name: output before a throw is kept
  cells:
    - code: |-
        console.log('before'); throw new Error('stop')
      error_has: ["Error: stop"]
      logs: ["before"]

- name: console formats as in Node
  cells:
    - code: |-
        console.info('%s is %d', 'n', 4); console.warn(['a']); console.debug('x\ny'); console.log()
      no_value: true
      logs: ["n is 4", "[ 'a' ]", "x\ny", ""]

- name: groups, counts and assertions are logged
  cells:
    - code: |-
        console.group('g'); console.count(); console.groupEnd(); console.assert(true, 'quiet'); console.assert(false, 'loud')
      logs: ["g", "  default: 1", "Assertion failed: loud"]

- name: timers, traces and the standard streams are logged
  cells:
    - code: |-
        console.time('step'); console.timeEnd('step'); console.trace('here')
        process.stdout.write('out\n'); process.stderr.write('err\n')
      logs_has: ["step: ", "Trace: here", "out", "err"]
