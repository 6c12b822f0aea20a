- name: work that runs away is rolled back
  cells:
    - code: const log = []; const count = (n => () => ++n)(0); count()
    - { code: "log.push(1); for (;;);", timeoutMs: 200, kind: timeout, error_has: [rolled-back, 200 ms] }
    - { code: "log.push(2); /(a+)+\\1$/.test('a'.repeat(60) + 'b')", timeoutMs: 200, kind: timeout, error_has: [rolled-back] }
    - { code: "log.push(3); for (;;) await null", timeoutMs: 200, kind: timeout, error_has: [rolled-back] }
    - { code: "log.push(4); (function again() { process.nextTick(again) })()", computeMs: 200, kind: timeout, error_has: [rolled-back] }
    - { code: "log.push(5); for (;;) log.push(new Array(1e5).fill(1.5))", maxMemoryMb: 64, kind: worker-exit, error_has: [out of memory, 64 MiB, rolled-back] }
    - { code: "[log, count()]", value: [[], 2] }

- name: a rollback keeps the output and lists the effects
  cells:
    - code: |
        console.log('before'); let made = 1
        await tools.echo({}); await tools.echo({})
        require('fs').writeFileSync('out.txt', 'x')
        for (;;);
      timeoutMs: 500
      logs: [before]
      error_has: [rolled-back, called tool echo (2 times), changed out.txt]
    - { code: "[typeof made, require('fs').readFileSync('out.txt', 'utf8')]", value: [undefined, x] }

- name: source nested too deeply ends only its cell
  cells:
    - code: const kept = 1
    - { code: "eval('['.repeat(3e6))", error_has: [stack] }
    - { code: kept, value: 1 }

- name: a cell that is stopped while it waits keeps its work and never goes on
  cells:
    - code: let open; const gate = new Promise(resolve => { open = resolve }); let last = 'old'; const beat = setInterval(() => {}, 50)
    - code: |
        const first = 1
        try { await gate } finally { last = 'finally' }
        last = 'after'; const second = 2
      timeoutMs: 200
      kind: timeout
      error_has: [partially-applied, "stale: last", "undeclared: second"]
    - { code: "open(); await new Promise(done => setTimeout(done, 20)); [first, last, typeof second]", value: [1, old, undefined], logs: [] }

- name: stopping a cell ends the loop that it waits on, and not its intervals
  cells:
    - code: |
        let polls = 0, beats = 0
        setInterval(() => beats++, 5)
        await (async () => { for (;;) { polls++; await new Promise(done => setTimeout(done, 5)) } })()
      timeoutMs: 300
      error_has: [partially-applied]
    - code: const seen = [polls, beats]; await new Promise(done => setTimeout(done, 100)); [polls === seen[0], beats > seen[1]]
      value: [true, true]

- name: a promise that can never settle ends the cell at once
  cells:
    - { code: "const a = 1; await new Promise(() => {})", kind: timeout, error_has: [never settle, partially-applied] }
    - { code: a, value: 1 }

- name: a callback that runs away is cancelled alone
  cells:
    - code: let good = 0, bad = 0; const fine = setInterval(() => good++, 10), runaway = setInterval(() => { bad++; for (;;); }, 30)
      timeoutMs: 150
    - pause
    - pause
    - code: const seen = good; await new Promise(done => setTimeout(done, 60)); [bad, good > seen]
      value: [0, true]
      logs_has: [a callback between cells, "Variables affected: runaway."]

- name: late output and stray rejections arrive with the next cell
  cells:
    - code: |
        let refusal
        setTimeout(() => { console.log('late'); tools.echo({}).catch(error => { refusal = error.message }); throw new Error('thrown') }, 20)
        Promise.reject(new Error('stray')); 1
      logs: []
    - pause
    - { code: refusal, value: tools can be called only while a cell runs, logs_has: [late, "Error: thrown", "Error: stray"] }

- name: value limits refuse a result and keep the variables
  cells:
    - { code: "const rows = Array.from({ length: 20 }, () => ({})); rows", maxValueNodes: 10, kind: invalid-output, error_has: [PTC-O001, objects] }
    - { code: "new Set(rows)", maxValueEdges: 10, error_has: [PTC-O001] }
    - { code: "[rows.slice(0, 6), rows.slice(0, 6)]", maxValueArrayLength: 10, error_has: [PTC-O001] }
    - { code: "10n ** 20n", maxValueBigIntDigits: 10, error_has: [PTC-O001] }
    - { code: "let doubled = []; for (let i = 0; i < 60; i++) doubled = [doubled, doubled]; doubled", error_has: [PTC-O001] }
    - { code: rows.length, value: 20 }

- name: a stopped loop that catches its errors does not go on in later cells
  cells:
    - code: |
        let rounds = 0
        const { setTimeout: sleep } = require('timers/promises')
        async function poll() { for (;;) { try { await sleep(5); rounds++ } catch {} } }
        await poll()
      timeoutMs: 300
      error_has: [timed out]
    - code: const before = rounds; await sleep(100); rounds - before
      value: 0

- name: what a stopped cell's function does to clear up is finished
  cells:
    - code: |
        const fs = require('fs'), { setTimeout: sleep } = require('timers/promises')
        async function work() { const log = fs.createWriteStream('log'); try { await sleep(60_000) } finally { log.end('done') } }
        await work()
      timeoutMs: 500
      error_has: [timed out]
    - code: fs.readFileSync('log', 'utf8')
      value: done

- name: an earlier cell's callback that runs away during a later cell is named
  cells:
    - code: "let spins = false; void setInterval(() => { while (spins); }, 5)"
    - code: "spins = true; await new Promise(done => setTimeout(done, 1e6))"
      timeoutMs: 300
      error_has: [rolled-back]
      logs_has: [an earlier cell's timer]
