- name: a snapshot carries globals that cells made, and modules however they were loaded
  cells:
    - code: |
        results = [1, 2]
        globalThis.cache = new Map([['a', 3]])
        const path = require('node:path'), { basename } = require('node:path'), util = await import('node:util')
    - export and import
    - code: "[results, cache.get('a'), path.extname('a.ts'), basename('a/b'), util.format('%d', 4)]"
      value: [[1, 2], 3, .ts, b, "4"]

- name: a snapshot names a class that was given a method later
  cells:
    - code: class Shape {}; Shape.prototype.area = function () { return 1 }; const sides = 4
    - export and import
    - code: "[sides, typeof Shape, require('fs').readFileSync('export.log', 'utf8').includes('not exported: Shape')]"
      value: [4, undefined, true]

- name: a class that cannot be declared again does not cost the other variables
  cells:
    - code: "let config = { retries: 3 }; class Client { static retries = config.retries }; const kept = 5; config = null"
    - export and import
    - { code: kept, value: 5 }

- name: a module that has gone does not cost the other variables
  files: { gone.mjs: "export const one = 1" }
  cells:
    - code: import { one } from './gone.mjs'; const kept = 5; require('fs').rmSync('gone.mjs')
    - export and import
    - { code: kept, value: 5 }

- name: a frozen class does not cost the other variables
  cells:
    - code: |
        class Color { static RED = 1; static { Object.freeze(this) } }
        class Palette { static colors = []; static { Object.freeze(this) } }
        const one = () => 1, keep = { one, closed: Object.preventExtensions({ n: 2 }) }
    - export and import
    - code: "[Color.RED, keep.one(), Object.isExtensible(keep.closed), require('fs').readFileSync('import.log', 'utf8').trim()]"
      value: [1, 1, false, "warning: Palette is frozen, so its static data is as it was declared"]
