- name: gigabytes of garbage fit in a small heap
  cells:
    - code: |
        let total = 0
        for (let i = 0; i < 2000; i++) total += 'x'.repeat(1e6).length + new ArrayBuffer(1e5).byteLength
        total
      maxMemoryMb: 48
      value: 2200000000

- name: cycles that own large strings are collected
  cells:
    - code: |
        for (let i = 0; i < 1000; i++) { const node = { text: 'x'.repeat(5e5) }; node.self = () => node }
        1
      maxMemoryMb: 48
      value: 1

- name: a long chain is freed without running out of stack
  cells:
    - { code: 'let head = null; for (let i = 0; i < 5e5; i++) head = { head }; head = null; 1', value: 1 }

- name: a weak map keeps a value only while its key lives
  cells:
    - code: |
        const weak = new WeakMap(), kept = {}
        weak.set(kept, { key: kept, n: 7 })
        for (let i = 0; i < 1000; i++) { const key = {}; weak.set(key, [key, 'x'.repeat(5e5)]) }
        weak.get(kept).n
      maxMemoryMb: 48
      value: 7
