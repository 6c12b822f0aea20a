import { createHash, createSecretKey } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { isDeepStrictEqual, types } from 'node:util'

const shared = new SharedArrayBuffer(8)
const bytes = Buffer.from(shared)
bytes.write('abcdefgh')
writeFileSync('shared', new Uint8Array(shared, 2, 3))
console.log(bytes, readFileSync('shared', 'utf8'), createHash('md5').update(bytes).digest('hex'))

const cell = new Int32Array(new SharedArrayBuffer(4))
console.log(Atomics.wait(cell, 0, 0, 2), Atomics.wait(cell, 0, 1))

const file = new File(['text'], 'a.txt', { type: 'text/plain', lastModified: 5 })
const copy = structuredClone({ file, again: file, error: new DOMException('gone', 'NotFoundError') })
console.log(copy.file, copy.file === copy.again, await copy.file.text(), copy.error.code, copy.error.message)
for (const value of [
  new URL('a:b'),
  new URLSearchParams(),
  new Headers(),
  new Response(),
  new ReadableStream(),
]) {
  try {
    console.log(structuredClone(value))
  } catch (error) {
    console.log(error.name)
  }
}

const [key, same, other] = ['a', 'a', 'b'].map((text) => createSecretKey(Buffer.from(text)))
console.log(
  isDeepStrictEqual(key, same),
  isDeepStrictEqual(key, other),
  types.isKeyObject(key),
  types.isKeyObject({}),
)

const early = new Date(5)
globalThis.Date = class extends Date {
  constructor() {
    super(0)
  }
}
console.log(structuredClone(early).getTime())
