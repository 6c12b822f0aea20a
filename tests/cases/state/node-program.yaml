- name: the standard streams are the session's, also by path
  cells:
    - code: |
        const fs = require('fs')
        fs.writeFileSync('/dev/stdout', 'out\n')
        fs.appendFileSync('/dev/stderr', 'err\n')
        const read = [fs.readFileSync('/dev/stdin', 'utf8'), fs.readFileSync(0, 'utf8'), await process.stdin.toArray()]
        read
      value: ['', '', []]
      logs_has: [out, err]

- name: a session does not exit between cells, and has no arguments
  cells:
    - code: let exits = 0; for (const name of ['exit', 'beforeExit']) process.on(name, () => exits++)
    - restart
    - code: "[exits, process.argv]"
      value: [0, [cellar]]

- name: a context of vm is lost with Node, and says so
  cells:
    - code: "const vm = require('vm'), context = vm.createContext({ n: 1 }); vm.runInContext('++n', context)"
      value: 2
    - restart
    - code: vm.runInContext('n', context)
      error_has: [ERR_CELLAR_HANDLE_LOST]

- name: a lost timer is no longer active
  cells:
    - code: setInterval(() => {}, 1e6); process.getActiveResourcesInfo()
      value: [Timeout]
    - restart
    - code: process.getActiveResourcesInfo()
      value: []

- name: waiting for a thread that cannot exist is refused
  cells:
    - code: Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)
      error_has: [Waiting for another thread]
