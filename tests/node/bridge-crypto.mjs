import crypto from 'node:crypto'
import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { promisify } from 'node:util'

const [key, nonce] = [Buffer.alloc(32, 1), Buffer.alloc(12, 2)]
const cipher = crypto.createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from('head'))
const sealed = Buffer.concat([cipher.update('secret é'), cipher.final()])
console.log(sealed, cipher.getAuthTag())
for (const head of ['head', 'other']) {
  const decipher = crypto.createDecipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(head))
  try {
    console.log(
      decipher.setAuthTag(cipher.getAuthTag()).update(sealed, undefined, 'utf8') + decipher.final('utf8'),
    )
  } catch (error) {
    console.log(error.message)
  }
}

const counter = () => crypto.createCipheriv('aes-256-ctr', key, Buffer.alloc(16))
const chunks = [1, 2, 3].map((fill) => Buffer.alloc(100_000, fill))
const streamed = await buffer(Readable.from(chunks).pipe(counter()).pipe(counter()))
console.log(streamed.equals(Buffer.concat(chunks)))

const message = Buffer.from('message')
const pair = crypto.generateKeyPairSync('ed25519')
const signature = crypto.sign(null, message, pair.privateKey)
console.log(pair.publicKey instanceof crypto.KeyObject, pair.publicKey.asymmetricKeyType, signature.length)
console.log([message, key].map((data) => crypto.verify(null, data, pair.publicKey, signature)))

const { publicKey, privateKey } = await promisify(crypto.generateKeyPair)('ec', { namedCurve: 'P-256' })
const signed = crypto.createSign('sha256').update(message).sign(privateKey, 'base64')
const pem = publicKey.export({ type: 'spki', format: 'pem' })
console.log(pem.split('\n')[0], crypto.createVerify('sha256').update(message).verify(pem, signed, 'base64'))

const { subtle } = globalThis.crypto
const secret = await subtle.importKey('raw', key, 'AES-GCM', false, ['encrypt'])
console.log(secret.algorithm, await subtle.encrypt({ name: 'AES-GCM', iv: nonce }, secret, message))
