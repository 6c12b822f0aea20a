- name: everything in the heap carries on after a kill
  files: { m.mjs: "let calls = 0; export const call = () => ++calls" }
  cells:
    - code: |
        import { call } from './m.mjs'
        import { appendFileSync, readFileSync } from 'node:fs'
        const key = {}, weak = new WeakMap([[key, 'w']]), steps = (function* () { yield 1; yield 2 })()
        let release; const pending = new Promise(resolve => { release = resolve }).then(n => n + 1)
        appendFileSync('log', 'once'); steps.next(); call()
    - restart
    - code: release(1); [weak.get(key), steps.next().value, await pending, call(), readFileSync('log', 'utf8')]
      value: [w, 2, 2, 2, once]
      logs: []

- name: a timer's changes are stored between cells
  cells:
    - code: let fired = false; setTimeout(() => { fired = true }, 1)
    - pause
    - pause
    - pause
    - pause
    - restart
    - { code: fired, value: true }

- name: dead handles fail clearly and their variables are named
  files: { a.txt: abc }
  cells:
    - code: |
        import fs from 'node:fs'
        import { setTimeout as delay } from 'node:timers/promises'
        const timer = setInterval(() => {}, 1e6), fd = fs.openSync('a.txt'), file = await fs.promises.open('a.txt')
        const held = { deep: [delay(1e6)] }, nap = new Promise(done => setTimeout(done, 1e6)), untouched = 1
    - restart
    - code: "1"
      logs: ["warning[PTC-R002]: 2 open files and 3 timers ended when the session restarted. Variables affected: timer, fd, file, held, nap."]
    - code: |
        const code = async use => { try { await use() } catch (error) { return error.code } }
        clearInterval(timer)
        new Set(await Promise.all([() => fs.readSync(fd, Buffer.alloc(1)), () => file.stat(), () => held.deep[0], () => nap].map(code)))
      text: "Set(1) { 'ERR_CELLAR_HANDLE_LOST' }"
      logs: []

- name: a timer that fired in a rolled-back cell does not fire again
  cells:
    - code: const once = setTimeout(() => require('fs').appendFileSync('log', 'x'), 150), later = setTimeout(() => {}, 1e6)
    - { code: "await new Promise(done => setTimeout(done, 200)); for (;;);", computeMs: 300, error_has: [rolled-back] }
    - { code: "await new Promise(done => setTimeout(done, 200)); require('fs').readFileSync('log', 'utf8')", value: x }

- name: a fork outlives its parent, without its timers
  cells:
    - code: const next = (n => () => ++n)(0), timer = setInterval(() => {}, 1e6); next()
    - fork
    - { code: next(), value: 2, logs_has: [was forked, "affected: timer"] }
    - restart
    - { code: next(), value: 3 }

- name: undo takes back one cell at a time, and skips those that did nothing
  cells:
    - code: let n = 1
    - code: n = 2
    - code: n = 3; const late = 1
    - { code: "n = (", error_has: [PTC-C001] }
    - { code: "n = 4; for (;;);", timeoutMs: 100, error_has: [rolled-back] }
    - undo
    - restart
    - undo
    - { code: "[n, typeof late]", value: [1, undefined] }

- name: checkpoints hold the end of their cell and apply from the next
  cells:
    - code: "const next = (n => () => ++n)(0); const saved = await repl.state({ action: 'save', name: 'a' }); next(); saved"
      value: { action: save, name: a, saved: true }
    - code: "next(); await repl.state({ action: 'save', name: 'b' })"
    - restart
    - code: "[await repl.state({ action: 'restore', name: 'a' }), next()]"
      value: [{ action: restore, name: a, restored: true }, 3]
    - { code: "[next(), await repl.state({ action: 'list' })]", value: [2, { names: [a, b], mode: durable }] }
    - code: "await repl.state({ action: 'restore', name: 'b' }); await repl.state({ action: 'delete', name: 'a' })"
    - restart
    - { code: "[next(), (await repl.state({ action: 'list' })).names]", value: [3, [b]] }
    - code: "next(); await repl.state({ action: 'restore' })"
    - { code: next(), value: 4 }

- name: checkpoints work in a session that is not stored
  cells:
    - code: "let n = 1; await repl.state({ action: 'save', name: 'one' })"
    - { code: "n = 2; await repl.state({ action: 'save', name: 'two' }); for (;;);", timeoutMs: 200, error_has: [rolled-back] }
    - { code: "await repl.state({ action: 'restore', name: 'two' })", error_has: [no checkpoint named 'two'] }
    - { code: "await repl.state({ action: 'save', name: '../x' })", error_has: [must match] }
    - code: "n = 3; await repl.state({ action: 'restore', name: 'one' })"
    - { code: "n", value: 1 }

- name: a snapshot carries data, definitions and imports
  files: { m.mjs: export const seven = 7 }
  cells:
    - code: |
        import { seven } from './m.mjs'
        import * as path from 'node:path'
        const shared = { big: -(2n ** 70n) }, cycle: any = [shared, shared, , NaN, -0, '\ud83d']; cycle.push(cycle)
        const bytes = new Uint16Array([1, 2, 3]), view = bytes.subarray(1), buffer = Buffer.from('hi')
        const error = Object.assign(new RangeError('r', { cause: shared }), { code: 'E' })
        function twice(n: number) { return n * seven }
        class Point { static made = 0; constructor(public x: number) { Point.made++ } get double() { return this.x * 2 } }
        class Spot extends Point {}
        const add = (n: number) => n + shared.big.toString().length, alias = add, bare = Object.freeze(Object.create(null))
        const all = new Map<any, any>([[shared, new Set([new Date(5), /a/gi])], ['spot', new Spot(4)], ['f', twice]])
    - export and import
    - code: |
        view[0] = 9
        return [
          cycle[0] === shared && cycle[6] === cycle && !(2 in cycle) && Object.is(cycle[4], -0) && cycle[5].length, String(shared.big),
          bytes[1], buffer.toString(), error instanceof RangeError && error.cause === shared && error.code + error.message,
          [...all.get(shared)].map(String)[1], +[...all.get(shared)][0], all.get('spot').double, all.get('spot') instanceof Spot, Point.made,
          all.get('f') === twice && twice(2), alias === add && add(1), path.sep, Object.isFrozen(bare), require('fs').readFileSync('export.log', 'utf8'),
        ]
      value: [1, "-1180591620717411303424", 9, hi, Er, /a/gi, 5, 8, true, 1, 14, 24, /, true, ""]

- name: a snapshot names what it cannot carry
  cells:
    - code: |
        const next = (n => () => ++n)(0), config = { hooks: [{ run() {} }] }, weak = new WeakMap(), fine = [1]
        class Safe { #secret = 1 }
        const safe = new Safe(), lazy = { get x() { throw new Error('ran') } }, pending = new Promise(() => {})
    - export and import
    - code: "[require('fs').readFileSync('export.log', 'utf8').trim().split('\\n'), (await repl.bindings()).map(binding => binding.name).sort()]"
      value:
        - - "not exported: next: it is a function that was not declared at the top of a cell"
          - "not exported: config: hooks[0].run in it is a function that was not declared at the top of a cell"
          - "not exported: weak: it is a WeakMap"
          - "not exported: safe: it is an instance of Safe with private fields"
          - "not exported: lazy: x in it is a getter or setter"
          - "not exported: pending: it is a Promise"
        - [Safe, fine]

- name: a snapshot carries required modules, undeclared names and seals, and names a changed prototype
  cells:
    - code: |
        const os = require('os'), { join: joined } = require('path'), util = await import('node:util')
        loose = [1, 2]; const sealed = Object.seal({ a: 1 })
        function Old() {}; Old.prototype.hi = () => 1
    - export and import
    - code: "[os.EOL, joined('a', 'b'), util.format('%d', 1), loose, Object.isSealed(sealed), typeof Old]"
      value: ["\n", a/b, "1", [1, 2], true, undefined]
    - code: require('fs').readFileSync('export.log', 'utf8')
      value: "not exported: Old: prototype.hi in it is a function that was not declared at the top of a cell\n"

- name: a definition that fails on import costs no other variable
  files: { slow.mjs: "await new Promise(done => setTimeout(done, 5)); export const late = 3" }
  cells:
    - code: |
        import { late } from './slow.mjs'
        let config = { a: 1 }
        class Broken { static a = config.a; data = 7 }
        class Fine { static b = helper() }
        function helper() { return late }
        const one = new Broken()
        config = null
    - export and import
    - code: "[one.data, Fine.b, typeof Broken, require('fs').readFileSync('import.log', 'utf8').includes('Broken was not imported: TypeError')]"
      value: [7, 3, undefined, true]

- name: a snapshot carries changed data from a module, and classes that lean on a later require
  files: { state.cjs: exports.cache = new Map() }
  cells:
    - code: |
        const { cache } = require('./state.cjs'), Emitter = require('events')
        class Bus extends Emitter {}
        class Refusal extends Error {}
        Refusal.prototype.name = 'Refusal'
        const errors = [new Refusal('no')]
        cache.set('k', 1); 0
    - code: const Emitter = require('events')
    - export and import
    - code: "[cache.get('k'), new Bus() instanceof Emitter, String(errors[0])]"
      value: [1, true, "Refusal: no"]

- name: a saved path in the scratch folder is good after the session was closed
  cells:
    - code: const fs = require('fs'), path = require('os').tmpdir() + '/out'
    - close
    - code: fs.writeFileSync(path, 'x'); fs.rmSync(path); 1
      value: 1

- name: a cell may restore a checkpoint and then delete or replace it
  cells:
    - code: "let x = 1; await repl.state({ action: 'save', name: 'a' })"
    - code: "x = 2; await repl.state({ action: 'restore', name: 'a' }); await repl.state({ action: 'save', name: 'a' })"
    - { code: x, value: 1 }
    - code: "await repl.state({ action: 'restore', name: 'a' }); await repl.state({ action: 'delete', name: 'a' })"
    - { code: "[x, (await repl.state({ action: 'list' })).names]", value: [2, []] }

- name: a promise hears of its timer's loss also when the session is closed first
  cells:
    - code: "const fired = new Promise(done => setTimeout(done, 150)).then(() => 'fired', error => error.code)"
    - { code: "await fired; for (;;);", timeoutMs: 1000, error_has: [rolled-back] }
    - close
    - { code: "['fired', 'ERR_CELLAR_HANDLE_LOST'].includes(await fired)", value: true }

- name: a fork keeps the temp files of a parent that is deleted
  cells:
    - code: "const fs = require('fs'), note = require('os').tmpdir() + '/note'; fs.writeFileSync(note, 'kept')"
    - fork
    - fork
    - { code: "const text = fs.readFileSync(note, 'utf8'); fs.rmSync(require('path').dirname(note), { recursive: true }); text", value: kept }

- name: a rollback takes back what was read from an open file
  files: { digits.txt: "0123456789" }
  cells:
    - code: |
        const fs = require('fs'), file = fs.openSync('digits.txt'), bytes = Buffer.alloc(2)
        const next = () => (fs.readSync(file, bytes), String(bytes))
        next()
    - { code: "next(); next(); for (;;);", timeoutMs: 200, error_has: [rolled-back] }
    - { code: next(), value: "23" }

- name: a write that a rollback would repeat fails instead
  cells:
    - code: |
        const fs = require('fs'), out = fs.createWriteStream('paid.txt'), failed = require('events').once(out, 'error')
        await require('events').once(out, 'open')
        out.cork(); out.write('once')
    - { code: "out.uncork(); await new Promise(done => out.write('', done)); for (;;);", timeoutMs: 200, error_has: [rolled-back] }
    - { code: "out.end(); [(await failed)[0].code, fs.readFileSync('paid.txt', 'utf8')]", value: [ERR_CELLAR_HANDLE_LOST, once] }

- name: closing lets a stream between files finish
  cells:
    - code: |
        const fs = require('fs')
        fs.writeFileSync('from', Buffer.alloc(200))
        void fs.createReadStream('from', { highWaterMark: 1 }).pipe(fs.createWriteStream('to'))
    - close
    - { code: "fs.statSync('to').size", value: 200 }
