// Mounts the plugin's route on DSH's web server, in the profiles that have one.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-host-webserver'
import { messageOf } from '../errors.ts'
import { answer, type Operations, ROUTE, type Site } from '../route/http.ts'

/** The login came with DSH 0.1.5. */
interface Connection {
  requestRejection?: Site['login']
}

export function serveOperations(ctx: Context, operations: Operations, warn: (message: string) => void): void {
  // Waiting for `connection` keeps the route from ever being up without its login.
  ctx.inject(['webServer', 'connection'], (scope) => {
    const connection: Connection = scope.get('connection')
    const site: Site = { operations, login: connection.requestRejection?.bind(connection) }
    try {
      scope.effect(() =>
        scope.webServer.register({
          kind: 'exact',
          path: ROUTE,
          handler: (request, response) => answer(site, request, response),
        }),
      )
    } catch (error) {
      warn(`${ROUTE} is not served: ${messageOf(error)}`)
    }
  })
}
