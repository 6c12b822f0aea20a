// Modules that run in a real Node. The loader calls `load`; docs/bridge.md says what crosses how.

import { Connection } from './bridge/connection'
import { pairs } from './bridge/realm'
import { type Origin, type Remote, remotes } from './bridge/remote'
import { plainError } from './errors'

/** Functions this many properties away from a module's exports still count as exports. */
const MAX_MEMBER_DEPTH = 3

let connection: Connection | undefined
const modules = new Map<string, BridgedModule>()

class BridgedModule {
  readonly value: unknown
  /** The proxies that reconnect, and the keys that lead to each. */
  readonly #members = new Map<Remote, string[]>()

  constructor(
    private readonly id: string,
    private readonly isImport: boolean,
  ) {
    const loaded = this.#open().call('exports', id, isImport)
    if (isImport) {
      const entries = pairs<string>(loaded as unknown[])
      for (const [name, value] of entries) this.#note(value, [name], name === 'default' ? 0 : 1)
      this.value = Object.fromEntries(entries)
    } else {
      this.#note(loaded, [], 0)
      this.value = loaded
    }
  }

  /** Has a running Node evaluate the module. */
  #open(): Connection {
    if (connection === undefined || connection.loss !== undefined) connection = new Connection(`'${this.id}'`)
    const node = connection
    if (node.call('load', this.id, this.isImport)) return node
    let outcome: unknown[] | undefined
    node.call('importLater', this.id, (...failure: unknown[]) => {
      outcome = failure
    })
    if (!node.waitUntil(() => outcome !== undefined)) {
      const why = 'it never settles, or the import is inside a call from Node'
      throw plainError(
        'ERR_CELLAR_BRIDGE_AWAIT',
        `Cannot wait for the top-level await of '${this.id}': ${why}`,
      )
    }
    if (outcome?.length) throw outcome[0]
    return node
  }

  #note(value: unknown, path: string[], depth: number): void {
    const remote = remotes.get(value as object)
    if (remote === undefined || remote.origin !== undefined) return
    this.#members.set(remote, path)
    remote.origin = {
      reconnect: () => this.#reconnect(),
      noteMember: (key, member) => {
        // An object further in is likely to be state, which a new process does not have.
        const isCode = typeof member === 'function' || key === 'prototype'
        if (typeof key === 'string' && (depth === 0 || (isCode && depth < MAX_MEMBER_DEPTH))) {
          this.#note(member, [...path, key], depth + 1)
        }
      },
    } satisfies Origin
  }

  #reconnect(): void {
    const node = this.#open()
    const members = [...this.#members].filter(([remote]) => remote.peer !== node)
    const paths = JSON.stringify(members.map(([, path]) => path))
    const ids = node.call('locate', this.id, this.isImport, paths) as (number | null)[]
    members.forEach(([remote], at) => {
      const id = ids[at]
      if (id === null) return
      Object.assign(remote, { peer: node, id })
      // If another proxy has the id already, that one must last for as long as this one.
      node.pinned.push(node.codec.imports.receive(id) ?? node.codec.imports.add(id, remote.proxy))
    })
  }
}

/** `node:test` sums up when its process is about to exit, which the bridge's never is. */
function finishTestsAtExit(): void {
  const own: NodeJS.Process = require('../process')
  const ifRunning = (act: (node: NodeJS.Process) => void) => () => {
    if (connection?.loss === undefined) act(load('node:process', false) as NodeJS.Process)
  }
  own.once(
    'beforeExit',
    ifRunning((node) => node.emit('beforeExit', 0)),
  )
  own.once(
    'exit',
    ifRunning((node) => {
      own.exitCode ||= node.exitCode
    }),
  )
}

/** `id` is a builtin's `node:` name or an absolute file name. Gives its exports, or its namespace. */
export function load(id: string, isImport: boolean): unknown {
  const key = `${isImport} ${id}`
  if (id === 'node:test' && !modules.has(key)) finishTestsAtExit()
  const module = modules.get(key) ?? new BridgedModule(id, isImport)
  modules.set(key, module)
  return module.value
}
