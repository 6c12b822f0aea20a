// Makes certificates for a test's own servers. Node can only read them.
import { generateKeyPairSync, type KeyObject, sign, X509Certificate } from 'node:crypto'

const DAY_MS = 86_400_000

function der(tag: number, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts)
  const { length } = body
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 0xff]
  return Buffer.concat([Buffer.of(tag, ...size), body])
}

const sequence = (...parts: Uint8Array[]) => der(0x30, ...parts)
const objectId = (hex: string) => der(0x06, Buffer.from(hex, 'hex'))
const commonName = (name: string) =>
  sequence(der(0x31, sequence(objectId('550403'), der(0x0c, Buffer.from(name)))))

function daysFromNow(days: number): Buffer {
  const digits = new Date(Date.now() + days * DAY_MS).toISOString().replace(/\D/g, '')
  return der(0x17, Buffer.from(`${digits.slice(2, 14)}Z`))
}

const ECDSA_WITH_SHA256 = sequence(objectId('2a8648ce3d040302'))
const IS_AUTHORITY = sequence(objectId('551d13'), der(0x04, sequence(der(0x01, Buffer.of(0xff)))))
const forHost = (host: string) =>
  sequence(objectId('551d11'), der(0x04, sequence(der(0x82, Buffer.from(host)))))

export interface Identity {
  name: string
  privateKey: KeyObject
  cert: string
}

/** With no `issuer` it is an authority, and else the identity of the host `name`. */
export function makeIdentity(name: string, issuer?: Identity): Identity {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  const signer = issuer ?? { name, privateKey }
  const [version, serial] = [der(0xa0, der(0x02, Buffer.of(2))), der(0x02, Buffer.of(1))]
  const claims = sequence(
    version,
    serial,
    ECDSA_WITH_SHA256,
    commonName(signer.name),
    sequence(daysFromNow(-1), daysFromNow(1)),
    commonName(name),
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(issuer ? forHost(name) : IS_AUTHORITY)),
  )
  const signature = der(0x03, Buffer.of(0), sign('sha256', claims, signer.privateKey))
  return { name, privateKey, cert: `${new X509Certificate(sequence(claims, ECDSA_WITH_SHA256, signature))}` }
}
