// The `/binding` command.
import type { Choices } from '../api.ts'
import type { Entry, StoredEntry } from '../cellar/protocol.ts'
import { offersGlobals, type Settings } from '../settings.ts'
import type { Drafts } from './drafts.ts'
import type { Library } from './library.ts'
import { authoringPrompt, type Replies, repliesIn } from './wording.ts'

interface Invocation {
  session: string
  /** What was typed after the command's name. */
  input: string
  /** The language that the person chose, if any. */
  locale: string | undefined
  hasRunCode: boolean
  /** Gives the model a turn that opens with `prompt`. The transcript shows `summary`. */
  startTurn(prompt: string, summary: string): void
}

export interface Command {
  name: string
  description: string
  hint: string
  /** Gives the reply for the person, or throws it. */
  run(invocation: Invocation): Promise<string>
}

interface Host {
  library: Library
  drafts: Drafts
  settings(): Settings
}

export function bindingCommand(host: Host): Command {
  return {
    name: 'binding',
    description: 'Have the model write a global binding, or choose the bindings of this session',
    hint: 'new <request> | edit <id> <request> | status | use <id> | skip <id> | reset',
    run: (invocation) => run(host, invocation, repliesIn(invocation.locale)),
  }
}

async function run(host: Host, invocation: Invocation, replies: Replies): Promise<string> {
  const { library, drafts, settings } = host
  const { session } = invocation
  if (!offersGlobals(settings())) throw new Error(replies.turnedOff)
  const [verb, rest] = firstWord(invocation.input)

  const ask = async (request: string, base?: StoredEntry) => {
    if (!invocation.hasRunCode) throw new Error(replies.needsRunCode)
    const draft = await drafts.request(session, request, base && { entry: base.entry, version: base.version })
    invocation.startTurn(authoringPrompt(draft), request)
    return replies.asked
  }
  const find = async (word: string) => entryCalled(word, (await library.list()).entries, replies)

  if (verb === 'new' && rest) return ask(rest)
  if (verb === 'edit') {
    const [id, request] = firstWord(rest)
    if (request) return ask(request, await find(id))
  }
  if ((verb === 'use' || verb === 'skip') && rest) {
    const { entry } = await find(rest)
    await library.choose(session, verb, entry.id)
    return [replies[verb](entry.name), ...(await library.contextOf(session)).errors].join('\n')
  }
  if (verb === 'reset' && !rest) {
    await library.choose(session, 'default')
    return replies.reset
  }
  if (verb === 'status' && !rest) return status(host, session, replies)
  throw new Error(replies.usage)
}

function firstWord(text: string): [word: string, rest: string] {
  const trimmed = text.trim()
  const [word = ''] = trimmed.split(/\s/, 1)
  return [word, trimmed.slice(word.length).trimStart()]
}

function entryCalled(word: string, entries: StoredEntry[], replies: Replies): StoredEntry {
  const withId = entries.filter(({ entry }) => entry.id === word)
  const matches = withId.length > 0 ? withId : entries.filter(({ entry }) => entry.name === word)
  const [match, another] = matches
  if (!match) throw new Error(replies.unknown(word))
  if (another) throw new Error(replies.ambiguous(matches.map(({ entry }) => entry.id).join(', ')))
  return match
}

async function status({ library, drafts }: Host, session: string, replies: Replies): Promise<string> {
  const { entries, importProblem } = await library.list()
  const { ids, errors } = await library.contextOf(session)
  const choices = library.choicesOf(session)
  const lines = entries.map(
    ({ entry }) => `${entry.name} (${entry.id}): ${replies.states[stateOf(entry, choices, ids)]}`,
  )
  const pending = drafts.of(session).find(({ state }) => state === 'pending')?.submission
  return [
    ...(lines.length > 0 ? lines : [replies.empty]),
    ...errors,
    importProblem,
    pending && replies.pending(pending.entry.name),
  ]
    .filter(Boolean)
    .join('\n')
}

function stateOf({ id, enabled }: Entry, choices: Choices, inUse: string[]): keyof Replies['states'] {
  const isChosen = choices.use.includes(id)
  if (inUse.includes(id)) return isChosen ? 'used' : 'enabled'
  if (isChosen) return 'leftOut'
  if (choices.skip.includes(id)) return 'skipped'
  if (!enabled) return 'disabled'
  return choices.withdrawn ? 'withdrawn' : 'leftOut'
}
