// The plugin's one HTTP route: a POST of `{ op, ... }`. Every operation is behind the same guard.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Route } from '../api.ts'
import { RequestRefused } from '../cellar/server.ts'
import { BadInput, Conflict, messageOf } from '../errors.ts'
import { isObject } from '../json.ts'

export const ROUTE: Route = '/dsh-cellar/api'

const MAX_BODY_BYTES = 1_000_000
/** A console's command may have 1 MiB, and JSON can take six bytes for one. */
const LARGE_BODY = { op: 'console.run', bytes: 8_000_000 }
const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?$/i
const LOOPBACK_ADDRESS = /^((::ffff:)?127\.|::1$)/
const JSON_TYPE = /^application\/json\s*(;\s*charset="?utf-8"?\s*)?$/i

export type Operation = (body: Record<string, unknown>) => Promise<object>
export type Operations = ReadonlyMap<string, Operation>

export interface Site {
  operations: Operations
  /** Gives the status with which DSH refuses a request's host or cookie. Absent if DSH has no login. */
  login?: (request: IncomingMessage) => number | undefined | Promise<number | undefined>
}

export class HttpError extends Error {
  readonly status: number

  constructor(status: number, message: string) {
    super(message)
    this.status = status
  }
}

export async function answer(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  try {
    await admit(site, request)
    const body = await readBody(request)
    const operation = site.operations.get(body.op as string)
    if (!operation) throw new HttpError(400, `op must be one of ${[...site.operations.keys()].join(', ')}`)
    reply(response, 200, { ok: true, ...(await operation(body)) })
  } catch (error) {
    reply(response, statusOf(error), { ok: false, error: messageOf(error) })
  }
}

function statusOf(error: unknown): number {
  if (error instanceof HttpError) return error.status
  if (error instanceof Conflict) return 409
  return error instanceof BadInput || (error instanceof RequestRefused && error.isBadInput) ? 400 : 500
}

/** DSH does not guard a plugin's route, and any web page can send a request to this machine. */
async function admit({ login }: Site, request: IncomingMessage): Promise<void> {
  const { host = '', origin, 'sec-fetch-site': sender, 'content-type': type = '' } = request.headers
  if (login) {
    const status = await login(request)
    if (status) throw new HttpError(status, 'DSH does not accept this host or login')
  } else if (!LOOPBACK_HOST.test(host) || !LOOPBACK_ADDRESS.test(request.socket.remoteAddress ?? '')) {
    // A page can point its own name at loopback, and another machine can send any Host.
    throw new HttpError(403, 'this DSH has no login, so only a loopback host is served')
  }
  const ownOrigins = ['http', 'https'].map((scheme) => `${scheme}://${host.toLowerCase()}`)
  if ((origin !== undefined && !ownOrigins.includes(origin)) || /^(cross|same)-site$/.test(sender ?? '')) {
    throw new HttpError(403, 'a request from another origin is refused')
  }
  if (request.method !== 'POST') throw new HttpError(405, 'the method must be POST')
  // Another origin cannot send this type without a preflight, which is never granted.
  if (!JSON_TYPE.test(type)) throw new HttpError(415, 'the content type must be application/json, in UTF-8')
}

async function readBody(request: IncomingMessage): Promise<Record<string, unknown>> {
  const chunks: Buffer[] = []
  let size = 0
  // The surplus is read and dropped: a client that is still sending would not see the answer.
  for await (const chunk of request) {
    size += chunk.length
    if (size <= LARGE_BODY.bytes) chunks.push(chunk)
  }
  const requireWithin = (limit: number) => {
    if (size > limit) throw new HttpError(413, `the body is over ${limit} bytes`)
  }
  requireWithin(LARGE_BODY.bytes)
  let body: unknown
  try {
    body = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)))
  } catch (error) {
    throw new HttpError(400, `the body is not JSON in UTF-8: ${messageOf(error)}`)
  }
  if (!isObject(body)) throw new HttpError(400, 'the body must be a JSON object')
  if (body.op !== LARGE_BODY.op) requireWithin(MAX_BODY_BYTES)
  return body
}

function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...(status === 405 && { allow: 'POST' }),
  })
  response.end(JSON.stringify(body))
}
