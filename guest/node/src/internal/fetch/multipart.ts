// Forms as request and response bodies.

import { randomBytes } from '../crypto/random'
import { bytesMethod } from '../define'
import { Blob, File } from '../web/blob'
import { URLSearchParams } from '../web/search-params'
import { FormData } from './form-data'

const withCrlf = (text: string) => text.replace(/\r\n?|\n/g, '\r\n')
const quote = (text: string) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`

export function encodeForm(form: FormData): [bytes: Uint8Array, type: string] {
  const boundary = `----formdata-${randomBytes(12)?.toString('hex')}`
  const parts = [...form].flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quote(withCrlf(name))}`
    if (typeof value === 'string') return [`${head}\r\n\r\n${withCrlf(value)}\r\n`]
    const type = value.type || 'application/octet-stream'
    return [`${head}; filename=${quote(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value, '\r\n']
  })
  return [
    new Blob([...parts, `--${boundary}--\r\n`])[bytesMethod](),
    `multipart/form-data; boundary=${boundary}`,
  ]
}

function parameter(header: string, name: string): string | undefined {
  for (const [, key, quoted, bare] of header.matchAll(/;\s*([\w*-]+)=(?:"([^"]*)"|([^;\s]*))/g)) {
    if (key.toLowerCase() === name) return (quoted ?? bare).replace(/%(22|0D|0A)/gi, decodeURIComponent)
  }
  return undefined
}

function decodeParts(bytes: Buffer, boundary: string | undefined, form: FormData): void {
  const malformed = () => new TypeError('Failed to parse body as FormData.')
  const first = boundary ? bytes.indexOf(`--${boundary}`) : -1
  if (first < 0) throw malformed()
  const delimiter = `\r\n--${boundary}`
  for (let at = first + delimiter.length - 2; bytes.toString('latin1', at, at + 2) !== '--'; ) {
    const headEnd = bytes.indexOf('\r\n\r\n', at)
    const end = headEnd < 0 ? -1 : bytes.indexOf(delimiter, headEnd + 4)
    if (end < 0) throw malformed()
    const head = bytes.toString('utf8', at, headEnd)
    const disposition = /^content-disposition:(.*)/im.exec(head)?.[1] ?? ''
    const [name, filename] = [parameter(disposition, 'name'), parameter(disposition, 'filename')]
    if (name === undefined) throw malformed()
    const content = bytes.subarray(headEnd + 4, end)
    const type = /^content-type:\s*(.*)/im.exec(head)?.[1] ?? 'text/plain'
    form.append(name, filename === undefined ? content.toString() : new File([content], filename, { type }))
    at = end + delimiter.length
  }
}

export function decodeForm(bytes: Buffer, type: string): FormData {
  const form = new FormData()
  if (/^multipart\/form-data/i.test(type)) decodeParts(bytes, parameter(type, 'boundary'), form)
  else if (/^application\/x-www-form-urlencoded/i.test(type)) {
    for (const [name, value] of new URLSearchParams(bytes.toString())) form.append(name, value)
  } else {
    throw new TypeError(
      'Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".',
    )
  }
  return form
}
