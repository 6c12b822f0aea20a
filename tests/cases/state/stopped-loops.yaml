- name: a retry loop that catches every error ends with its cell
  cells:
    - code: |
        import { setTimeout as delay } from 'node:timers/promises'
        let rounds = 0
        async function poll() { for (;; rounds++) try { await delay(5); await tools.echo({}) } catch {} }
    - { code: await poll(), timeoutMs: 200, error_has: [timed out] }
    - { code: "const before = rounds; await delay(100); rounds - before", value: 0 }

- name: a loop that starts commands ends with its cell
  cells:
    - code: |
        import { setTimeout as delay } from 'node:timers/promises'
        const exec = require('node:util').promisify(require('node:child_process').exec)
        let rounds = 0
        async function poll() { for (;; rounds++) try { await exec('sleep 0.02') } catch {} }
    - { code: await poll(), timeoutMs: 200, error_has: [timed out] }
    - { code: "const before = rounds; await delay(200); rounds - before", value: 0 }

- name: an earlier cell's loop outlives a cell that is stopped
  cells:
    - code: |
        import { setTimeout as delay } from 'node:timers/promises'
        let onTick = () => {}
        void (async () => { for (;;) { await delay(5); onTick('tick') } })()
    - { code: await delay(1e6), timeoutMs: 100, error_has: [timed out] }
    - { code: "await new Promise(resolve => { onTick = resolve })", value: tick }

- name: a stopped loop stays stopped after a restart
  cells:
    - code: |
        const delay = time => new Promise(done => setTimeout(done, time))
        let rounds = 0
        async function poll() { for (;; rounds++) try { await delay(5) } catch {} }
    - { code: await poll(), timeoutMs: 200, error_has: [timed out] }
    - restart
    - { code: "const before = rounds; await delay(100); rounds - before", value: 0 }

- name: a reaction to a loss that runs away does so only once
  cells:
    - code: "void new Promise(done => setTimeout(done, 1e6)).catch(() => { console.log('spinning'); for (;;); })"
    - restart
    - { code: "1", timeoutMs: 200, logs_has: [spinning] }
    - restart
    - { code: "2", logs: [] }

- name: a stopped loop does its work at most once more
  cells:
    - code: |
        let acts = 0
        async function poll() { for (;; acts++) try { await new Promise(done => setTimeout(done, 1e6)) } catch {} }
    - { code: await poll(), timeoutMs: 100, error_has: [timed out] }
    - { code: acts, value: 1 }

- name: clearing up may start the bridge
  cells:
    - code: |
        const isAddress = text => require('net').isIP(text)
        async function wait() { try { await new Promise(done => setTimeout(done, 1e6)) } finally { isAddress('') } }
    - { code: await wait(), timeoutMs: 100, error_has: [timed out] }
    - { code: "isAddress('::1')", value: 6 }

- name: clearing up that never ends is cut off, with a warning
  cells:
    - code: "async function retry() { for (;;) try { return await new Promise(done => setTimeout(done, 1e6)) } catch { for (;;) await new Promise(setImmediate) } }"
    - { code: await retry(), timeoutMs: 100, error_has: [timed out], logs_has: [was cut off] }
