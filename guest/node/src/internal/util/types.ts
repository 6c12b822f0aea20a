import { type Kind, kindOf } from 'cellar:native'
import { named } from '../define'
import { inNode, livesInNode } from '../forward'

const typedArrayName = Object.getOwnPropertyDescriptor(
  Object.getPrototypeOf(Uint8Array.prototype),
  Symbol.toStringTag,
)?.get as (this: unknown) => string | undefined

const kindsByTest: Record<string, Kind[]> = {
  isAnyArrayBuffer: ['ArrayBuffer', 'SharedArrayBuffer'],
  isArgumentsObject: ['Arguments'],
  isArrayBuffer: ['ArrayBuffer'],
  isArrayBufferView: ['TypedArray', 'DataView'],
  isBigIntObject: ['BigInt'],
  isBooleanObject: ['Boolean'],
  isBoxedPrimitive: ['Number', 'String', 'Boolean', 'Symbol', 'BigInt'],
  isDataView: ['DataView'],
  isDate: ['Date'],
  isGeneratorObject: ['Generator', 'AsyncGenerator'],
  isMap: ['Map'],
  isMapIterator: ['MapIterator'],
  isModuleNamespaceObject: ['Module'],
  isNativeError: ['Error'],
  isNumberObject: ['Number'],
  isPromise: ['Promise'],
  isProxy: ['Proxy'],
  isRegExp: ['RegExp'],
  isSet: ['Set'],
  isSetIterator: ['SetIterator'],
  isSharedArrayBuffer: ['SharedArrayBuffer'],
  isStringObject: ['String'],
  isSymbolObject: ['Symbol'],
  isTypedArray: ['TypedArray'],
  isWeakMap: ['WeakMap'],
  isWeakSet: ['WeakSet'],
}

const functionTag = (value: unknown): string =>
  (kindOf(value) === 'Function' && Object(value)[Symbol.toStringTag]) || ''

export const types: Record<string, (value: unknown) => boolean> = {
  isAsyncFunction: (value) => ['AsyncFunction', 'AsyncGeneratorFunction'].includes(functionTag(value)),
  isGeneratorFunction: (value) =>
    ['GeneratorFunction', 'AsyncGeneratorFunction'].includes(functionTag(value)),
}

for (const test of ['isCryptoKey', 'isExternal', 'isKeyObject']) {
  types[test] = named(
    test,
    (value: unknown) => livesInNode(value) && inNode('util/types')[test](value) === true,
  )
}

for (const [test, kinds] of Object.entries(kindsByTest)) {
  types[test] = named(test, (value: unknown) => kinds.includes(kindOf(value) as Kind))
}

for (const element of 'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64'.split(
  ' ',
)) {
  const name = `${element}Array`
  types[`is${name}`] = named(`is${name}`, (value: unknown) => typedArrayName.call(value) === name)
}
