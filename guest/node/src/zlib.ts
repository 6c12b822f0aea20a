import * as native from 'cellar:native'
import { callBack } from './internal/call-back'
import { defineHidden, named } from './internal/define'
import { invalidType } from './internal/errors'
import { forward } from './internal/forward'
import { warnDeprecated } from './internal/process/warnings'
import { validateInteger } from './internal/validate'
import { codes, constants } from './internal/zlib/constants'
import { type Engine, enginePrototype, processAll, setUp } from './internal/zlib/engine'
import { type Kind, toInput } from './internal/zlib/options'

const kinds: Record<string, Kind> = {
  Deflate: { format: 'zlib', compresses: true },
  Inflate: { format: 'zlib', compresses: false },
  Gzip: { format: 'gzip', compresses: true },
  Gunzip: { format: 'gzip', compresses: false },
  DeflateRaw: { format: 'raw', compresses: true },
  InflateRaw: { format: 'raw', compresses: false },
  Unzip: { format: 'either', compresses: false },
}

/** The names of a format's class, its maker, and its callback and blocking functions. */
function namesOf(type: string): string[] {
  const verb = type[0].toLowerCase() + type.slice(1)
  return [type, `create${type}`, verb, `${verb}Sync`]
}

function crc32(data: unknown, start: unknown = 0): number {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
    throw invalidType('data', 'of type string or an instance of Buffer, TypedArray, or DataView', data)
  }
  validateInteger(start, 'value', 0, 2 ** 32 - 1)
  return native.crc32(data, start)
}

const inNodeOnly = ['BrotliCompress', 'BrotliDecompress', 'ZstdCompress', 'ZstdDecompress']
const zlib: Record<string, unknown> = { crc32, ...forward('zlib', inNodeOnly.flatMap(namesOf).join(' ')) }

for (const [type, kind] of Object.entries(kinds)) {
  function construct(this: unknown, options?: unknown): Engine {
    if (this instanceof construct) {
      setUp(this as Engine, kind, options)
      return this as Engine
    }
    warnDeprecated('DEP0184', `Instantiating ${type} without the 'new' keyword has been deprecated.`)
    return create(options)
  }
  Object.setPrototypeOf(construct.prototype, enginePrototype)
  const create = (options?: unknown): Engine => Reflect.construct(construct, [options])
  const blocking = (data: unknown, options?: unknown) => processAll(create(options), toInput(data))

  function withCallback(data: unknown, options: unknown, callback?: unknown): void {
    if (typeof options === 'function') {
      withCallback(data, undefined, options)
      return
    }
    const [engine, input] = [create(options), toInput(data)]
    callBack(callback, () => processAll(engine, input))
  }

  const members = [construct, create, withCallback, blocking]
  for (const [index, name] of namesOf(type).entries()) zlib[name] = named(name, members[index])
}

Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: codes, enumerable: true },
})

// Older packages read these from the module itself.
for (const name in constants) if (name.startsWith('Z_')) defineHidden(zlib, name, constants[name])

export = zlib
