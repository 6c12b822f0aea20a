// What each operation of the route does. `api.ts` is the contract.
import type { Op, Params, Result, Scan, SessionStatus, SettingsView } from './api.ts'
import { EDITOR_STEPS, type EditorStep, type Place } from './cellar/protocol.ts'
import { STEP_FIELD_NAMES } from './editor.ts'
import { BadInput } from './errors.ts'
import type { Consoles } from './globals/consoles.ts'
import { HttpError, type Operation, type Operations } from './http.ts'
import { isObject } from './json.ts'
import type { Surroundings } from './repl.ts'
import type { Repls } from './repls.ts'
import { checkSettings, DEFAULTS, MAXIMA, offersEditor, offersGlobals, type Settings } from './settings.ts'

export interface Services extends Surroundings {
  repls: Repls
  consoles: Consoles
  /** `null` gives a key its default again. */
  saveSettings(patch: Record<string, unknown>): Promise<void>
  placeOf(sessionId: string | undefined): Promise<Place>
  scan(): Promise<Scan>
}

/** Gives what a field must be, if `value` is not that. */
type Rule = (value: unknown) => string | undefined

const rule =
  (must: string, holds: (value: unknown) => boolean): Rule =>
  (value) =>
    holds(value) ? undefined : must
const optional =
  (required: Rule): Rule =>
  (value) =>
    value === undefined ? undefined : required(value)
const idOf = (length: number) =>
  rule(
    `a string of 1 to ${length} characters`,
    (value) => typeof value === 'string' && value.length > 0 && value.length <= length,
  )

const string = rule('a string', (value) => typeof value === 'string')
const boolean = rule('true or false', (value) => typeof value === 'boolean')
const object = rule('an object', isObject)
const choice = rule('use, skip or default', (value) => ['use', 'skip', 'default'].includes(value as string))
/** Passed on as it is: Cellar checks it. */
const forCellar: Rule = () => undefined

const sessionId = idOf(200)
const consoleId = idOf(64)

interface Handler<O extends Op> {
  /** Only these fields of the body reach `run`. */
  fields: Record<keyof Params<O>, Rule>
  run(params: Params<O>): Promise<Result<O>> | Result<O>
}

type Handlers<Prefix extends string> = { [O in Extract<Op, `${Prefix}${string}`>]: Handler<O> }

type ForGlobals = Handlers<'globals.' | 'drafts.' | 'console.run' | 'session.choose'>

export function operationsOf(services: Services): Operations {
  const offered = (handlers: object, isOn: (settings: Settings) => boolean, what: string) =>
    Object.entries(handlers).map(([op, handler]): [string, Operation] => [
      op,
      async (body) => {
        if (!isOn(services.settings())) throw new HttpError(403, `${what} turned off in the settings`)
        return handler.run(fieldsOf(body, handler.fields))
      },
    ])
  return new Map([
    ...offered(alwaysHandlers(services), () => true, ''),
    ...offered(replHandlers(services), ({ enabled }) => enabled, 'Cellar is'),
    ...offered(globalsHandlers(services), offersGlobals, 'global bindings are'),
    ...offered(editorHandlers(services), offersEditor, 'the editor is'),
  ])
}

function fieldsOf(body: Record<string, unknown>, rules: Record<string, Rule>): object {
  const fields = Object.entries(rules).map(([field, check]) => {
    const must = check(body[field])
    if (must) throw new BadInput(`${field} must be ${must}`)
    return [field, body[field]]
  })
  return Object.fromEntries(fields)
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

function replHandlers({
  repls,
  library,
  scan,
}: Services): Handlers<'repl.' | 'plugins.' | 'session.withdraw'> {
  return {
    'repl.bindings': { fields: { sessionId }, run: ({ sessionId }) => repls.viewOf(sessionId).bindings() },
    'repl.inspect': {
      fields: { sessionId, name: string, path: forCellar, offset: forCellar, limit: forCellar },
      run: ({ sessionId, ...params }) => repls.viewOf(sessionId).inspect(params),
    },
    'repl.history': { fields: { sessionId }, run: ({ sessionId }) => repls.viewOf(sessionId).history() },
    'repl.undo': {
      fields: {
        sessionId,
        cells: optional(
          rule('an integer from 1', (value) => Number.isSafeInteger(value) && Number(value) >= 1),
        ),
        revision: optional(string),
      },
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
    'plugins.scan': { fields: {}, run: scan },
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

const EDITOR_REPLY_KEYS: Record<EditorStep, string> = {
  read: 'file',
  validate: 'validation',
  write: 'write',
  patch: 'patch',
  revert: 'reverted',
}

function editorHandlers({ client, placeOf }: Services): object {
  const forStep = [...STEP_FIELD_NAMES, 'version'].map((field) => [field, forCellar])
  const handlerOf = (step: EditorStep) => ({
    fields: { sessionId: optional(sessionId), ...Object.fromEntries(forStep) },
    run: async ({ sessionId, ...fields }: { sessionId?: string }) => ({
      [EDITOR_REPLY_KEYS[step]]: await client.request('code', {
        ...fields,
        step,
        ...(await placeOf(sessionId)),
      }),
    }),
  })
  return Object.fromEntries(EDITOR_STEPS.map((step) => [`code.${step}`, handlerOf(step)]))
}

async function done(work: Promise<void>): Promise<object> {
  await work
  return {}
}
