import { AsyncLocalStorage } from 'node:async_hooks'
import { inspect, types } from 'node:util'
import { lineage, nameOf, type Realm } from '../internal/bridge/realm'
import { shapeOf } from '../internal/bridge/shapes'

const KINDS: [kind: string, test: (value: object) => boolean][] = [
  ['Proxy', types.isProxy],
  ['Array', Array.isArray],
  ['Function', (value) => typeof value === 'function'],
  ['TypedArray', types.isTypedArray],
  ['Promise', types.isPromise],
  ['Error', types.isNativeError],
  ['Date', types.isDate],
  ['RegExp', types.isRegExp],
  ['Map', types.isMap],
  ['Set', types.isSet],
  ['ArrayBuffer', types.isArrayBuffer],
  ['SharedArrayBuffer', types.isSharedArrayBuffer],
  ['DataView', types.isDataView],
  ['Module', types.isModuleNamespaceObject],
  // An addon's pointer looks like an empty object.
  ['External', types.isExternal],
]

const contexts = new AsyncLocalStorage<object | undefined>()

export const realm: Realm = {
  kindOf: (value) => KINDS.find(([, test]) => test(value))?.[0] ?? 'Object',
  toBase64: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('base64'),
  fromBase64: (text) => new Uint8Array(Buffer.from(text, 'base64')).buffer,
  isNative: (callable) =>
    Function.prototype.toString.call(callable).endsWith('{ [native code] }') &&
    !types.isProxy(callable) &&
    !nameOf(callable, realm).startsWith('bound '),
  inspect,
  require,
  context: () => contexts.getStore(),
  within: (context, work) => contexts.run(context, work),
}

/** Whether JSON carries the value exactly, which spares the session a walk through it. */
export function isJson(value: unknown, seen: Set<unknown>): boolean {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0)
  if (typeof value !== 'object') return typeof value === 'string' || typeof value === 'boolean'
  if (value === null) return true
  if (seen.has(value)) return false
  seen.add(value)
  const shape = shapeOf(value, realm.kindOf(value))
  if (shape !== 'Array' && shape !== 'Object') return false
  return (
    Object.getOwnPropertySymbols(value).length === 0 &&
    Object.values(value).every((item) => isJson(item, seen))
  )
}

/** A property, own or inherited, if reading it runs no code. */
export function dataProperty(object: object, key: PropertyKey): PropertyDescriptor | undefined {
  for (const link of lineage(object, realm)) {
    const property = Object.getOwnPropertyDescriptor(link, key)
    if (property !== undefined) return 'value' in property ? property : undefined
  }
  return undefined
}
