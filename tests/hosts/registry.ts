// An npm registry on loopback that has a folder of tarballs.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'

export async function startRegistry(folder: string) {
  const answers = new Map<string, string | Buffer>()
  const requested: string[] = []
  const server = createServer(({ url = '' }, response) => {
    requested.push(url)
    response.writeHead(answers.has(url) ? 200 : 404).end(answers.get(url))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  for (const file of readdirSync(folder)) {
    const bytes = readFileSync(join(folder, file))
    const manifest = JSON.parse(
      execFileSync('tar', ['-xzOf', join(folder, file), 'package/package.json']).toString(),
    )
    const { name, version } = manifest
    const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`
    const versions = { [version]: { ...manifest, dist: { tarball: `${url}/${file}`, integrity } } }
    answers.set(`/${name}`, JSON.stringify({ name, 'dist-tags': { latest: version }, versions }))
    answers.set(`/${file}`, bytes)
  }
  return {
    url,
    requested,
    withdraw: (name: string) => answers.delete(`/${name}`),
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  }
}
