import { StringDecoder } from 'node:string_decoder'

function show(label, action) {
  try {
    console.log(label, action())
  } catch (error) {
    console.log(label, error.name, error.code, error.message)
  }
}

for (const [encoding, source] of [
  ['utf8', 'utf8'],
  ['base64', 'utf8'],
  ['hex', 'utf8'],
]) {
  const decoder = new StringDecoder(encoding)
  const pieces = Array.from(Buffer.from('é世😀!', source), (byte) => decoder.write(Uint8Array.of(byte)))
  console.log(encoding, JSON.stringify([...pieces, decoder.end()]))
}
const wide = new StringDecoder('utf16le')
const units = Buffer.from('é😀!', 'utf16le')
show('utf16le', () =>
  [units.subarray(0, 4), units.subarray(4, 7), units.subarray(7)].map((part) => wide.write(part)),
)
show('cut short', () => new StringDecoder().end(Buffer.from([0x61, 0xe4, 0xb8])))
show('name', () => new StringDecoder('UCS-2').encoding)
show('unknown', () => new StringDecoder('utf9'))
show('chunk', () => new StringDecoder().write(1))
