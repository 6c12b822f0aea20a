- name: a child goes on between cells, and sees the session's variables
  cells:
    - code: |
        import { spawn } from 'node:child_process'
        import { text } from 'node:stream/consumers'
        process.env.GREETING = 'hello'
        const child = spawn('sh', ['-c', 'read name; echo $GREETING $name'])
    - { code: "child.stdin.end('you\\n'); await text(child.stdout)", value: "hello you\n" }

- name: a child's inherited output is the cell's
  cells:
    - code: "void require('child_process').execSync('echo shown', { stdio: 'inherit' })"
      logs: [shown]

- name: a lost child fails clearly
  cells:
    - code: |
        import { exec, spawn } from 'node:child_process'
        import { promisify } from 'node:util'
        const seen = [], child = spawn('cat'), running = promisify(exec)('cat').catch(error => error.code)
        void child.on('error', error => seen.push(error.code)).on('close', (...ending) => seen.push(ending))
    - restart
    - code: "[await running, seen, child.kill(), child.stdout.destroyed]"
      value: [ERR_CELLAR_HANDLE_LOST, [ERR_CELLAR_HANDLE_LOST, [null, null]], false, true]
      logs_has: [2 commands ended]

- name: a blocking command counts as running
  cells:
    - code: let kept = 1
    - { code: "kept = 2; require('child_process').execSync('sleep 600')", computeMs: 200, error_has: [rolled-back] }
    - { code: kept, value: 1 }

- name: an isolated session is told why it has no commands, requests or machine
  cells:
    - code: |
        const reason = async use => { try { await use() } catch (error) { return (error.cause ?? error).message } }
        const uses = [() => require('child_process').execSync('true'), () => fetch('http://127.0.0.1:1/'), require('os').hostname]
        const reasons = await Promise.all(uses.map(reason))
        reasons.map(text => text.includes('the access mode is isolated'))
      access: isolated
      value: [true, true, true]

- name: a hash and a compression in progress survive a kill
  cells:
    - code: |
        import { createHash } from 'node:crypto'
        import { createGzip, gunzipSync } from 'node:zlib'
        const hash = createHash('md5').update('a'), gzip = createGzip()
        await new Promise(done => gzip.write('a', done))
    - restart
    - code: "[hash.update('bc').digest('hex'), `${gunzipSync(Buffer.concat(await gzip.end('bc').toArray()))}`]"
      value: [900150983cd24fb0d6963f7d28e17f72, abc]
      logs: []

- name: importing what is partly forwarded needs no Node
  cells:
    - code: |
        import * as crypto from 'node:crypto'
        import * as zlib from 'node:zlib'
        import * as os from 'node:os'
        import * as fs from 'node:fs'
        [typeof crypto.sign, typeof zlib.brotliCompressSync, typeof os.networkInterfaces, typeof fs.watch, {} instanceof crypto.KeyObject]
      access: isolated
      value: [function, function, function, function, false]

- name: listeners on process take uncaught errors in place of the warning
  cells:
    - code: |
        const seen = [], pause = () => new Promise(done => setTimeout(done, 5))
        process.once('uncaughtException', (error, origin) => seen.push([error.message, origin]))
        process.once('unhandledRejection', reason => seen.push(reason))
        setTimeout(() => { throw new Error('thrown') }); await pause()
        Promise.reject('rejected'); await pause()
        seen
      value: [[thrown, uncaughtException], rejected]
      logs: []
    - code: setTimeout(() => { throw new Error('again') }); await pause()
      logs_has: [again]

- name: what cannot be right says so
  cells:
    - code: require('async_hooks').createHook({})
      error_has: [async_hooks.createHook is not available]
    - code: require('module')._load = () => {}
      error_has: [Hooking into the loader by replacing _load is not available]
    - code: "require('child_process').spawnSync('true', { stdio: [0, 1, 2, 'pipe'] })"
      error_has: [fourth stream]

- name: a package is found in the cell that missed it and then installed it
  cells:
    - code: |
        const fs = require('fs'), missed = await import('late').catch(error => error.code)
        fs.mkdirSync('node_modules/late', { recursive: true })
        fs.writeFileSync('node_modules/late/package.json', '{ "exports": "./main.mjs" }')
        fs.writeFileSync('node_modules/late/main.mjs', 'export default 1')
        return [missed, (await import('late')).default]
      value: [ERR_MODULE_NOT_FOUND, 1]
