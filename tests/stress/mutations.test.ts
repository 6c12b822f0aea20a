// Mutated input to each decoder that Cellar has: it may be refused, and must crash nothing.
import assert from 'node:assert/strict'
import type { SpawnSyncReturns } from 'node:child_process'
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { crc32 } from 'node:zlib'
import { Scratch } from '../common/scratch.ts'
import { Random } from './random.ts'

const CRASH = /panicked|worker-exit|PTC-X002/

function assertNoCrash({ status, signal, stdout, stderr }: SpawnSyncReturns<string>, input: string): void {
  assert.ok(status === 0 || (status === 1 && stderr), `${signal ?? status} on ${input}: ${stderr}`)
  assert.doesNotMatch(stdout + stderr, CRASH, `${input}: ${stderr}`)
}

const cell = { session: 'mutated', access: 'isolated', store: false }
const validate = (path: string, content: string) => ({ step: 'validate', path, content })
const REQUESTS: [method: string, params: object][] = [
  [
    'run',
    { ...cell, code: 'enum E { A = 1 }; const { a = [1, "中"], ...b }: any = { c: /x(?<y>.)/u }; `a`' },
  ],
  [
    'run',
    { ...cell, code: 'import p from "node:path"; class A<T> { #x?: T; static async *f() {} }; new A()' },
  ],
  ['run', { ...cell, code: 'b', label: 'l', maxOutputBytes: 99, tools: [{ name: 't', parameters: {} }] }],
  ['edit', { ...cell, edits: [{ old_string: 'b', new_string: '[b]' }] }],
  [
    'applyEdits',
    {
      code: 'a中b',
      regex_edits: [{ pattern: '(?<c>中)', flags: 'u', replacement: '$<c>$1', expected_matches: 1 }],
    },
  ],
  ['bindings', { session: 'mutated' }],
  ['inspect', { session: 'mutated', name: 'b', path: [0], offset: 0, limit: 5 }],
  ['history', { session: 'mutated' }],
  ['undo', { session: 'mutated', cells: 1 }],
  ['checkpoint', { session: 'mutated', action: 'save', name: 'a' }],
  ['globals.check', { entry: { name: 'g', symbols: ['f'], source: 'export const f = (a: string) => a' } }],
  ['code', validate('a.json', '{ "a": [1, -2.5e3, "中\\u00e9"], "b": null }')],
  ['code', validate('a.yaml', 'a: &x\r\n  - "中"\r\n  - { b: 1 }\r\nc: *x')],
  ['code', validate('a.toml', '[a.b]\nc = ["中", 1979-05-27]')],
  ['code', validate('a.tsx', 'export const A = <T,>(p: T) => <b c="中">{p}</b>')],
]

test('mutated protocol lines get only JSON-RPC, and the server goes on', (t) => {
  const random = new Random(1)
  const line = (id: unknown, method: string, params: unknown) =>
    Buffer.from(JSON.stringify({ jsonrpc: '2.0', id, method, params }))
  const mutated = Array.from({ length: 3000 }, (_, id) => {
    const [method, params] = random.pick(REQUESTS)
    return id % 2 ? line(id, method, random.mutateValue(params)) : random.mutate(line(id, method, params))
  })
  const lines = [
    line('first', 'run', { session: 'bystander', code: 'const kept = 42' }),
    ...mutated,
    line('last', 'run', { session: 'bystander', code: 'kept' }),
  ]
  const served = new Scratch(t).cellar(
    ['serve'],
    Buffer.concat(lines.flatMap((line) => [line, Buffer.from('\n')])),
  )
  assert.deepEqual([served.status, served.stderr], [0, ''])

  const answers = new Map(
    served.stdout
      .trimEnd()
      .split('\n')
      .map((text) => [JSON.parse(text).id, text]),
  )
  for (const [id, request] of mutated.entries()) {
    assert.ok(id % 2 === 0 || answers.has(id), `no answer to ${request}`)
    assert.doesNotMatch(answers.get(id) ?? '', CRASH, `${request} gave ${answers.get(id)}`)
  }
  assert.equal(JSON.parse(answers.get('last') ?? '').result.value, 42)
})

test('mutated stored files give a state that the session had, or an error', (t) => {
  const [scratch, random] = [new Scratch(t), new Random(2)]
  const run = (code: string) => scratch.cellar(['run', '--session', 's', '-e', code])
  run('let n = 0, text = ""')
  for (let cell = 0; cell < 5; cell++) run('text = String(++n).repeat(20_000)')
  const [sessions, whole] = [join(scratch.home, 'sessions'), join(scratch.path, 'whole')]
  cpSync(sessions, whole, { recursive: true })
  const files = globSync('*/{session,*.seg}', { cwd: whole }).sort()

  const outcomes = new Set<string>()
  for (let trial = 0; trial < 80; trial++) {
    rmSync(sessions, { recursive: true })
    cpSync(whole, sessions, { recursive: true })
    const file = join(sessions, random.pick(files))
    const bytes = readFileSync(file)
    // Most of a segment is payload, so half of the trials aim at its first header.
    const reach = random.pick([100, bytes.length])
    writeFileSync(file, Buffer.concat([random.mutate(bytes.subarray(0, reach)), bytes.subarray(reach)]))
    const result = run('typeof n === "undefined" ? "empty" : text === (n ? String(n).repeat(20_000) : "")')
    assertNoCrash(result, `trial ${trial}`)
    const outcome = result.status === 0 ? String(result.stdout.trimEnd().split('\n').at(-1)) : 'refused'
    outcomes.add(outcome)
  }
  assert.deepEqual([...outcomes].sort(), ['empty', 'refused', 'true'])
})

test('mutated snapshots with a right checksum are imported or refused', (t) => {
  const [scratch, random] = [new Scratch(t), new Random(3)]
  const values = `
    import { sep } from 'node:path'
    class Point { static origin = [0, 0]; x = 1.5 }
    const bytes = new ArrayBuffer(16), cycle = { list: [1, , -0, 2n ** 70n, Symbol.for('s'), '中'] }
    cycle.self = new Map([[cycle, new Set([new Date(0), /a/gi, new RangeError('e'), new Point()])]])
    const views = [new Uint16Array(bytes, 2, 3), new DataView(bytes, 4), Buffer.from('ab')]`
  scratch.cellar(['run', '--session', 'source', '-e', values])
  scratch.cellar(['run', '--session', 'target', '-e', 'const kept = 42'])
  scratch.cellar(['session', 'export', 'source', 'whole.snap'])
  const body = readFileSync(join(scratch.path, 'whole.snap')).subarray(0, -4)

  const statuses = new Set<number | null>()
  for (let trial = 0; trial < 200; trial++) {
    const mutated = random.mutate(body)
    const checksum = Buffer.alloc(4)
    checksum.writeUInt32LE(crc32(mutated))
    const file = scratch.write('mutated.snap', Buffer.concat([mutated, checksum]))
    const result = scratch.cellar(['session', 'import', 'target', file])
    assertNoCrash(result, `trial ${trial}`)
    statuses.add(result.status)
  }
  assert.deepEqual(statuses, new Set([0, 1]))
  assert.equal(scratch.cellar(['run', '--session', 'target', '-e', 'kept']).stdout, '42\n')
})

const PARSERS: Record<string, { parse: (text: string) => unknown; samples: string[] }> = {
  JSON: {
    parse(text) {
      try {
        return JSON.stringify(JSON.parse(text))
      } catch (error) {
        return (error as Error).name
      }
    },
    samples: [
      '{"a":[1,-0.5e+3,true,null],"1":{"__proto__":"中\\n\\ud83d\\u00e9"}}',
      '[12345678901234567890, 1e-7, ""]',
    ],
  },
  dates: {
    parse: (text) => String(Date.parse(text)),
    samples: [
      '2024-02-29T23:59:59.999+08:00',
      'Tue, 05 Mar 2024 10:00:00 GMT',
      'March 5, 2024 1:02 PM EST',
      '3/5/2024 10:00',
    ],
  },
}

for (const [name, { parse, samples }] of Object.entries(PARSERS)) {
  test(`mutated ${name} read as in Node`, (t) => {
    const random = new Random(4)
    const texts = Array.from({ length: 3000 }, () => random.mutateText(random.pick(samples)))
      // V8 ends a date at a NUL.
      .map((text) => text.replaceAll('\0', '\x01'))
    const source = String(parse).replace(/^parse/, 'function')
    const { stdout, stderr } = new Scratch(t).cellar(['run', '-'], `${JSON.stringify(texts)}.map(${source})`)
    assert.equal(stderr, '')
    const answers = JSON.parse(stdout)
    const differences = texts.flatMap((text, index) =>
      answers[index] === parse(text) ? [] : [{ text, cellar: answers[index], node: parse(text) }],
    )
    assert.deepEqual(differences.slice(0, 5), [])
  })
}
