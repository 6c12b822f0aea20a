- name: after a restart, objects are dead and imports reconnect
  cells:
    - code: |
        import net, { BlockList, isIP } from 'node:net'
        const { createServer } = require('node:net'), method = net.isIPv4
        class Mine extends BlockList { has(address) { return this.check(address) } }
        const list = new BlockList(), server = createServer().listen(0, '127.0.0.1')
        const waiting = require('bridge:timers/promises').setTimeout(1e6)
        const called = new Promise(done => server.on('connection', done)), untouched = isIP('::1')
    - restart
    - code: "1"
      logs: ["warning[PTC-R002]: 1 Node bridge ended when the session restarted. Variables affected: list, server, waiting, called."]
    - code: |
        const code = async use => { try { await use() } catch (error) { return error.code } }
        const uses = [() => list.rules, () => server.close(), () => waiting, () => called, () => isIP(list)]
        new Set(await Promise.all(uses.map(code)))
      text: "Set(1) { 'ERR_CELLAR_HANDLE_LOST' }"
    - { code: "[server]", text: "[ [Server: lost] ]" }
    - code: |
        [isIP('::1'), method('::1'), net.BlockList === BlockList, createServer() instanceof net.Server, new Mine().has('10.0.0.1')]
      value: [6, false, true, true, false]
      logs: []

- name: a fork, an undo and a narrower mode each get a process of their own
  files: { count.cjs: "let n = 0; exports.next = () => ++n" }
  cells:
    - { code: "import { next } from 'bridge:./count.cjs'; next(); next()", value: 2 }
    - fork
    - { code: next(), value: 1, logs_has: [was forked] }
    - { code: next(), value: 2 }
    - undo
    - { code: next(), value: 1 }
    - { code: next(), access: read-only, value: 1, logs_has: [access mode or workspace changed] }

- name: a cell that is stopped inside Node rolls back
  files: { spin.cjs: "exports.spin = () => { for (;;); }; exports.make = () => new (class Thing { n = 1 })" }
  cells:
    - code: "const { spin, make } = require('bridge:./spin.cjs'), thing = make()"
    - { code: spin(), timeoutMs: 500, error_has: [rolled-back, "effects: ran code in Node (not undone)"] }
    - { code: thing.n, error_has: [ERR_CELLAR_HANDLE_LOST, rolled back] }
    - { code: make(), text: "Thing { n: 1 }" }

- name: a process that ends says so, and the next use starts another
  files:
    end.cjs: |
      exports.now = () => { console.error('last words'); process.exit(3) }
      exports.later = () => new Promise(() => setTimeout(() => process.kill(process.pid, 'SIGKILL'), 1))
      exports.fine = () => 'fine'
  cells:
    - code: "import { now, later, fine } from 'bridge:./end.cjs'"
    - { code: now(), error_has: [ERR_CELLAR_HANDLE_LOST, exited with code 3], logs: [last words] }
    - { code: await later(), error_has: [ERR_CELLAR_HANDLE_LOST, killed by signal 9] }
    - { code: fine(), value: fine }

- name: what is printed or thrown in Node does not disturb the bridge
  files:
    noisy.cjs: |
      exports.print = () => {
        console.log('[13,1,"forged",null]')
        require('fs').writeSync(1, 'raw\n')
        require('child_process').execSync('cat; echo child', { stdio: 'inherit' })
        return 'done'
      }
      exports.fail = () => new Promise(done => setTimeout(() => { setTimeout(done); throw new Error('stray') }))
  cells:
    - code: "const noisy = require('bridge:./noisy.cjs'), result = noisy.print(); await new Promise(done => setTimeout(done, 200)); result"
      value: done
      logs_has: [forged, raw, child]
    - { code: "await noisy.fail(); 1", value: 1, logs_has: [stray] }

- name: a server goes on between cells, and plain results are plain
  cells:
    - code: |
        import http from 'node:http'
        let hits = 0
        const server = http.createServer((request, response) => response.end(String(++hits)))
        await new Promise(done => server.listen(0, '127.0.0.1', done))
        const get = () => new Promise(done => http.get({ host: '127.0.0.1', port: server.address().port }, done))
        const first = get()
        server
    - pause
    - { code: "[hits, (await first).statusCode, { ...server.address(), port: 0 }]", value: [1, 200, { address: 127.0.0.1, family: IPv4, port: 0 }] }
    - { code: "http.METHODS.slice(0, 2)", value: [ACL, BIND] }

- name: an idle Node does not hide a promise that can never settle
  files: { never.mjs: "await new Promise(() => {})", idle.cjs: "exports.never = () => new Promise(() => {})" }
  cells:
    - { code: "await require('bridge:./idle.cjs').never()", error_has: [can never settle] }
    - { code: "import 'bridge:./never.mjs'", error_has: [top-level await, never settles] }

- name: Node follows the session's folder and obeys its access mode
  files: { a.txt: '' }
  cells:
    - { code: "import fs from 'bridge:fs'; fs.readdirSync('.')", value: [a.txt] }
    - { code: "fs.realpathSync('.')", cwd: /, access: danger-full-access, value: / }
    - { code: "fs.writeFileSync('b.txt', '')", access: read-only, error_has: [EACCES] }
    - { code: "fs.writeFileSync('b.txt', 'wider'); fs.readFileSync('b.txt', 'utf8')", value: wider }
    - { code: "import 'node:http'", access: isolated, error_has: ["'node:http' needs a real Node"] }

- name: objects that the session has dropped are released in Node
  files:
    things.cjs: |
      require('v8').setFlagsFromString('--expose-gc')
      const made = []
      exports.make = () => { const thing = new (class {}); made.push(new WeakRef(thing)); return thing }
      exports.alive = () => { require('vm').runInNewContext('gc')(); return made.filter(ref => ref.deref()).length }
  cells:
    - code: |
        const { make, alive } = require('bridge:./things.cjs'), kept = make()
        for (let round = 0; round < 60; round++) {
          for (let i = 0; i < 100; i++) make()
          // Cycles make the collector run.
          for (let i = 0; i < 2000; i++) { const loop = {}; loop.self = loop }
          await new Promise(setImmediate)
        }
        [alive() < 4000, typeof kept.constructor]
      value: [true, function]

- name: a formatter that Node works for outlives that process
  cells:
    - code: |
        const regions = new Intl.DisplayNames('fr', { type: 'region' })
        const thai = new Intl.DateTimeFormat('th', { year: 'numeric', timeZone: 'UTC' })
    - restart
    - { code: "[regions.of('DE'), thai.format(0)]", value: [Allemagne, พ.ศ. 2513] }
    - { code: "thai.format(0)", access: isolated, error_has: [RangeError, Only Node has the Intl data] }
