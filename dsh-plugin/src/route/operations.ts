// What each operation of the route does. `api.ts` is the contract.
import type { SessionStatus, SettingsView } from '../api.ts'
import type { Place, Tool } from '../cellar/protocol.ts'
import { BadInput } from '../errors.ts'
import type { Consoles } from '../globals/consoles.ts'
import type { Surroundings } from '../repl.ts'
import type { Repls } from '../repls.ts'
import { checkSettings, DEFAULTS, MAXIMA, offersEditor, offersGlobals, type Settings } from '../settings.ts'
import {
  boolean,
  choice,
  count,
  fieldsOf,
  forCellar,
  type Handlers,
  object,
  optional,
  sessionId,
  string,
  stringUpTo,
} from './fields.ts'
import { editorHandlers } from './files.ts'
import { HttpError, type Operation, type Operations } from './http.ts'
import { scanPlugins } from './scan.ts'

interface Services extends Surroundings {
  repls: Repls
  consoles: Consoles
  /** `null` gives a key its default again. */
  saveSettings(patch: Record<string, unknown>): Promise<void>
  /** Refuses a session that DSH does not have. */
  placeOf(sessionId: string | undefined): Promise<Place>
  profileFolder(): string
  registeredTools(): Tool[]
}

const consoleId = stringUpTo(64)

type ForGlobals = Handlers<'globals.' | 'drafts.' | 'console.run' | 'session.choose'>

export function operationsOf(services: Services): Operations {
  // The store holds REPLs that are not DSH's too, and a record would mark one for the sweep.
  const knownSessions = new Set<string>()
  const requireSession = async (id: unknown) => {
    if (typeof id !== 'string' || knownSessions.has(id)) return
    await services.placeOf(id)
    knownSessions.add(id)
  }
  const offered = (handlers: object, isOn: (settings: Settings) => boolean, what: string) =>
    Object.entries(handlers).map(([op, handler]): [string, Operation] => [
      op,
      async (body) => {
        if (!isOn(services.settings())) throw new HttpError(403, `${what} turned off in the settings`)
        const params = fieldsOf(body, handler.fields)
        await requireSession(params.sessionId)
        return handler.run(params)
      },
    ])
  return new Map([
    ...offered(alwaysHandlers(services), () => true, ''),
    ...offered(replHandlers(services), ({ enabled }) => enabled, 'Cellar is'),
    ...offered(globalsHandlers(services), offersGlobals, 'global bindings are'),
    ...offered(editorHandlers(services), offersEditor, 'the editor is'),
  ])
}

function alwaysHandlers(services: Services): Handlers<'settings.' | 'session.status' | 'console.end'> {
  const { settings, saveSettings, consoles } = services
  const view = (): SettingsView => ({ values: settings(), defaults: DEFAULTS, maxima: MAXIMA })
  return {
    'settings.get': { fields: {}, run: view },
    'settings.update': {
      fields: { patch: object },
      async run({ patch }) {
        const values = Object.entries(patch).map(([key, value]) => [
          key,
          value ?? DEFAULTS[key as keyof Settings],
        ])
        const { problems } = checkSettings(Object.fromEntries(values))
        if (problems.length > 0) throw new BadInput(problems.join('; '))
        await saveSettings(patch)
        return view()
      },
    },
    'session.status': { fields: { sessionId }, run: ({ sessionId }) => statusOf(services, sessionId) },
    'console.end': { fields: { consoleId }, run: ({ consoleId }) => ({ ended: consoles.end(consoleId) }) },
  }
}

function statusOf({ repls, records, library, settings }: Services, id: string): SessionStatus {
  const { revision, running } = repls.viewOf(id)
  const { choices, drafts, marks } = records.get(id)
  const waiting = drafts.find(({ state }) => state === 'waiting')
  const pending = drafts.find(({ state }) => state === 'pending')
  return {
    ...choices,
    revision,
    running,
    globalsRevision: library.revision,
    draftsRevision: [drafts[0]?.requestId, ...drafts.map(({ state }) => state)].join(),
    waiting: waiting && { requestId: waiting.requestId },
    pending: pending?.submission && { requestId: pending.requestId, name: pending.submission.entry.name },
    marks: Object.fromEntries(marks),
    settings: settings(),
  }
}

function replHandlers(
  services: Services,
): Handlers<'repl.' | 'plugins.' | 'session.withdraw' | 'session.edit'> {
  const { repls, records, library, profileFolder, registeredTools } = services
  return {
    'repl.bindings': { fields: { sessionId }, run: ({ sessionId }) => repls.viewOf(sessionId).bindings() },
    'repl.inspect': {
      fields: { sessionId, name: string, path: forCellar, offset: forCellar, limit: forCellar },
      run: ({ sessionId, ...params }) => repls.viewOf(sessionId).inspect(params),
    },
    'repl.history': { fields: { sessionId }, run: ({ sessionId }) => repls.viewOf(sessionId).history() },
    'repl.undo': {
      fields: { sessionId, cells: optional(count), revision: optional(string) },
      run: ({ sessionId, cells, revision }) => done(repls.viewOf(sessionId).undo(cells, revision)),
    },
    'repl.checkpoint': {
      fields: { sessionId, action: forCellar, name: string },
      run: ({ sessionId, ...params }) => done(repls.viewOf(sessionId).checkpoint(params)),
    },
    'session.withdraw': {
      fields: { sessionId },
      run: async ({ sessionId }) => ({ ids: await library.withdraw(sessionId) }),
    },
    'session.edit': {
      fields: { sessionId, callId: string },
      run: ({ sessionId, callId }) => ({ edit: new Map(records.get(sessionId).edits).get(callId) }),
    },
    'plugins.scan': { fields: {}, run: () => scanPlugins(profileFolder(), registeredTools()) },
  }
}

function globalsHandlers({ library, drafts, consoles, placeOf }: Services): ForGlobals {
  return {
    'globals.list': { fields: {}, run: () => library.list() },
    'globals.check': { fields: { entry: object }, run: (params) => library.check(params) },
    'globals.save': {
      fields: { entry: object, version: optional(string) },
      run: (params) => library.change('globals.save', params),
    },
    'globals.enable': {
      fields: { id: string, enabled: boolean },
      run: (params) => library.change('globals.enable', params),
    },
    'globals.remove': {
      fields: { id: string, version: optional(string) },
      run: (params) => library.change('globals.remove', params),
    },
    'session.choose': {
      fields: { sessionId, id: optional(string), choice },
      run: ({ sessionId, choice, id }) => library.choose(sessionId, choice, id),
    },
    'drafts.list': { fields: { sessionId }, run: ({ sessionId }) => ({ drafts: drafts.of(sessionId) }) },
    'drafts.save': {
      fields: { sessionId, requestId: string, enabled: boolean, overwrite: optional(boolean) },
      run: (params) => drafts.save(params),
    },
    'drafts.discard': {
      fields: { sessionId, requestId: string },
      run: ({ sessionId, requestId }) => done(drafts.discard(sessionId, requestId)),
    },
    'console.run': {
      fields: { sessionId: optional(sessionId), consoleId, entry: object, code: string },
      run: ({ sessionId, consoleId, entry, code }) =>
        consoles.run(consoleId, entry, code, () => placeOf(sessionId)),
    },
  }
}

async function done(work: Promise<void>): Promise<object> {
  await work
  return {}
}
