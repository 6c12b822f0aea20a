// Checks the fields of a request's body.
import type { Op, Params, Result } from '../api.ts'
import { BadInput } from '../errors.ts'
import { isObject } from '../json.ts'

/** Gives what a field must be, if `value` is not that. */
type Rule = (value: unknown) => string | undefined

interface Handler<O extends Op> {
  /** Only these fields of the body reach `run`. */
  fields: Record<keyof Params<O>, Rule>
  run(params: Params<O>): Promise<Result<O>> | Result<O>
}

export type Handlers<Prefix extends string> = { [O in Extract<Op, `${Prefix}${string}`>]: Handler<O> }

function rule(must: string, holds: (value: unknown) => boolean): Rule {
  return (value) => (holds(value) ? undefined : must)
}

export function optional(required: Rule): Rule {
  return (value) => (value === undefined ? undefined : required(value))
}

export function stringUpTo(length: number): Rule {
  return rule(
    `a string of 1 to ${length} characters`,
    (value) => typeof value === 'string' && value.length > 0 && value.length <= length,
  )
}

export const string = rule('a string', (value) => typeof value === 'string')
export const boolean = rule('true or false', (value) => typeof value === 'boolean')
export const object = rule('an object', isObject)
export const count = rule('an integer from 1', (value) => Number.isSafeInteger(value) && Number(value) >= 1)
export const choice = rule('use, skip or default', (value) =>
  ['use', 'skip', 'default'].includes(value as string),
)
export const sessionId = stringUpTo(200)
/** Passed on as it is: Cellar checks it. */
export const forCellar: Rule = () => undefined

export function fieldsOf(
  body: Record<string, unknown>,
  rules: Record<string, Rule>,
): Record<string, unknown> {
  const fields = Object.entries(rules).map(([field, check]) => {
    const must = check(body[field])
    if (must) throw new BadInput(`${field} must be ${must}`)
    return [field, body[field]]
  })
  return Object.fromEntries(fields)
}
