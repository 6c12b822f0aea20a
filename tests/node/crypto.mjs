import crypto from 'node:crypto'
import { promisify } from 'node:util'

async function show(label, action) {
  try {
    console.log(label, await action())
  } catch (error) {
    console.log(label, error.name, error.message, { ...error })
  }
}

const names =
  'md5 rmd160 SHA-1 sha224 RSA-SHA256 sha384 sha512 sha512-224 SHA-512/256 sha3-224 sha3-256 sha3-384 sha3-512'
for (const name of names.split(' ')) {
  await show(name, () => [
    crypto
      .createHash(name)
      .update('é')
      .update('ff', 'hex')
      .update(new Uint16Array([1]))
      .digest('base64'),
    crypto.createHmac(name, 'key').update('a').digest('hex'),
    crypto.createHmac(name, 'k'.repeat(200)).digest('hex'),
  ])
}
await show('copy', () => {
  const hash = crypto.createHash('sha1').update('a')
  return [hash.copy().update('b').digest('hex'), hash.digest()]
})
await show('finished', () => {
  const hash = crypto.createHash('sha1')
  hash.digest()
  hash.update('')
})
await show('as a stream', () => crypto.createHash('md5').setEncoding('hex').end('abc').read())
await show('at once', () => [crypto.hash('sha1', 'a'), crypto.hash('md5', Buffer.from('a'), 'buffer')])
await show('unknown', () => crypto.createHash('nope'))
await show('unknown for HMAC', () => crypto.createHmac('nope', ''))
await show('bad data', () => crypto.createHash('md5').update(1))

await show('pbkdf2', () => promisify(crypto.pbkdf2)('password', 'salt', 100, 40, 'sha256'))
await show('bad rounds', () => crypto.pbkdf2Sync('', '', 0, 1, 'sha1'))
await show('scrypt', () => crypto.scryptSync('password', 'salt', 20, { N: 16, r: 2, p: 3 }))
await show('bad cost', () => crypto.scryptSync('', '', 1, { N: 3 }))
await show('hkdf', () => Buffer.from(crypto.hkdfSync('sha256', 'key', 'salt', 'info', 70)).toString('hex'))
await show('web digest', () => crypto.subtle.digest({ name: 'sha-256' }, Uint8Array.of(1)))

await show('random', async () => [
  new Set(Array.from({ length: 200 }, () => crypto.randomInt(-1, 2))).size,
  crypto.randomBytes(16).equals(await promisify(crypto.randomBytes)(16)),
  crypto.randomFillSync(new Float64Array(3), 1, 1).map((value) => value !== 0),
  /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()),
])
await show('empty range', () => crypto.randomInt(1, 1))
await show('equal', () =>
  ['ab', 'ac'].map((text) => crypto.timingSafeEqual(Buffer.from('ab'), Buffer.from(text))),
)
await show('unequal lengths', () => crypto.timingSafeEqual(Buffer.alloc(1), Buffer.alloc(2)))

await show('what runs in Node', () => {
  const [key, iv] = [Buffer.alloc(16, 1), Buffer.alloc(16, 2)]
  const secret = crypto.createSecretKey(key)
  return [
    crypto.createCipheriv('aes-128-ctr', key, iv).update('text', 'utf8', 'hex'),
    crypto.hash('blake2s256', 'a'),
    [secret, key].map((value) => value instanceof crypto.KeyObject),
    crypto.createHmac('md5', secret).digest('hex'),
  ]
})
