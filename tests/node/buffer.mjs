import buffer, { isAscii, isUtf8, transcode } from 'node:buffer'

function show(label, action) {
  try {
    console.log(label, action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

const text = 'héllo 世界 😀'
for (const encoding of ['utf8', 'UTF-16LE', 'latin1', 'ascii', 'binary']) {
  const bytes = Buffer.from(text, encoding)
  show(encoding, () => [bytes, bytes.toString(encoding), Buffer.byteLength(text, encoding)])
}
for (const encoding of ['hex', 'base64', 'base64url']) {
  const encoded = Buffer.from(text).toString(encoding)
  show(encoding, () => [encoded, `${Buffer.from(encoded, encoding)}`, Buffer.byteLength(encoded, encoding)])
}
show('lenient', () => [Buffer.from('abzz12', 'hex'), Buffer.from('aG k=!', 'base64'), Buffer.from('\ud800')])
show('bad bytes', () => Buffer.from([0x61, 0xe4, 0xb8, 0xff]).toString())

for (const source of [[1, 256, -1, 'x'], new Uint16Array([1, 258]), { length: 2, 0: 7 }, new String('hi')]) {
  show('from', () => Buffer.from(source))
}
for (const source of [1, null, undefined, {}, () => {}]) show('from', () => Buffer.from(source))
show('json', () => Buffer.from(JSON.parse(JSON.stringify(Buffer.from('ab')))))
show('encoding', () => Buffer.from('a', 'utf9'))
show('shared memory', () => {
  const memory = new ArrayBuffer(4)
  Buffer.from(memory, 1, 2).fill(9).slice(1).fill(5)
  return [...new Uint8Array(memory)]
})
show('offset', () => Buffer.from(new ArrayBuffer(4), 5))
show('length', () => Buffer.from(new ArrayBuffer(4), 1, 4))
show('copyBytesFrom', () => Buffer.copyBytesFrom(new Uint16Array([1, 2, 3]), 1, 1))
for (const args of [[3], [5, 'ab'], [4, '0102', 'hex'], [2, 'zz', 'hex'], [-1], ['1'], [NaN]]) {
  show('alloc', () => Buffer.alloc(...args))
}
const parts = [Buffer.from('ab'), new Uint8Array([99])]
for (const args of [[parts], [parts, 1], [parts, 5], [[]], [['a']], ['a']])
  show('concat', () => Buffer.concat(...args))

const letters = Buffer.from('abcabc')
show('kinds', () => [letters.subarray(1), letters.map((byte) => byte + 1), letters.constructor === Buffer])
show('is', () => [letters instanceof Uint8Array, Buffer.isBuffer(new Uint8Array()), Buffer.isEncoding('HEX')])
for (const args of [['bc'], ['bc', 2], [99, -2], [''], [Buffer.from('ca')], ['6263', 'hex'], [{}]]) {
  show('search', () => [letters.indexOf(...args), letters.lastIndexOf(...args), letters.includes(...args)])
}
show('compare', () => [
  letters.compare(parts[0]),
  letters.compare(parts[0], 0, 2, 3, 5),
  letters.equals(letters),
])
show('equals', () => letters.equals('abcabc'))
for (const args of [
  ['世界'],
  ['abc', 3],
  ['abc', 1, 1],
  ['0102', 'hex'],
  ['abc', 'utf16le'],
  ['a', 9],
  [1],
]) {
  const target = Buffer.alloc(5)
  show('write', () => [target.write(...args), target])
}
show('copy', () => [letters.copy(letters, 1, 0, 3), letters])
show('swap', () => [Buffer.from('abcdefgh').swap16(), Buffer.from('abcdefgh').swap64()])
show('swap', () => letters.swap32())

const samples = { Int8: -2, UInt8: 256, Int16BE: -2, UInt16LE: 513, Int32LE: 2 ** 31, Uint32BE: 2 ** 32 - 1 }
Object.assign(samples, { FloatBE: 0.1, DoubleLE: 0.1, BigInt64BE: -2n, BigUInt64LE: 2n ** 64n })
for (const [type, value] of Object.entries(samples)) {
  const target = Buffer.alloc(9)
  show(type, () => [target[`write${type}`](value, 1), target, target[`read${type}`](1)])
}
for (const [value, size] of [
  [-70000, 3],
  [2 ** 40 + 5, 6],
  [2 ** 47, 6],
  [1, 7],
]) {
  const target = Buffer.alloc(6)
  show('Int', () => [
    target.writeIntBE(value, 0, size),
    target.readIntBE(0, size),
    target.readUIntLE(0, size),
  ])
}
for (const offset of [3, -1, 0.5, '0']) show('offset', () => letters.readInt32LE(offset))
show('short', () => letters.readDoubleBE())

show('long', () => Buffer.alloc(52, 1))
show('extra', () => Object.assign(Buffer.from('a'), { note: 1 }))
show('module', () => [
  buffer.Buffer === Buffer,
  isUtf8(Buffer.from([0xc3])),
  isAscii(letters),
  isUtf8(letters),
])
show('transcode', () => transcode(Buffer.from('é€'), 'utf8', 'latin1'))
