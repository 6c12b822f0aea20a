// The globals `capabilities` and `code`.

import { acceptsDrafts, runCode, submitDraft } from 'cellar:native'
import { CapabilityExplorationError, CodeExecutionError } from '../cell-errors'
import { named } from '../define'
import { validateArray, validateInteger, validateObject, validateString } from '../validate'
import { catalog, NAMESPACES, symbolOf } from './catalog'
import { pageOf } from './paging'
import { matchPhrase, matchWords } from './ranking'

const MIN_BUDGET_BYTES = 512

type Operation = (argument?: unknown) => unknown

/** Makes each operation async, and gives its refusals the namespace's error class. */
function namespaceOf(
  name: string,
  Failure: new (message: string, operation: string) => Error,
  operations: Record<string, Operation>,
): object {
  const guarded = (operation: string) => async (argument?: unknown) => {
    try {
      return operations[operation](argument)
    } catch (error) {
      if (!(error instanceof Error)) throw error
      throw new Failure(`${name}.${operation}: ${error.message}`, operation)
    }
  }
  return Object.fromEntries(Object.keys(operations).map((key) => [key, named(key, guarded(key))]))
}

function fieldsOf<Key extends string>(argument: unknown, ...keys: Key[]): Partial<Record<Key, unknown>> {
  const usage = `{ ${keys.join(', ')} }`
  validateObject(argument, usage)
  const unknown = Object.keys(argument).find((key) => !keys.includes(key as Key))
  if (unknown !== undefined) throw new TypeError(`unknown key "${unknown}": it takes ${usage}`)
  return argument
}

function validateQuery(query: unknown): asserts query is string {
  validateString(query, 'query')
  if (!query.trim()) throw new TypeError('the query is empty')
}

export const capabilities = namespaceOf('capabilities', CapabilityExplorationError, {
  tree(argument) {
    if (argument !== undefined) throw new TypeError('it takes no argument')
    const contracts = catalog()
    return NAMESPACES.map((namespace) => ({
      namespace,
      members: contracts.filter((contract) => contract.namespace === namespace).map(({ name }) => name),
    }))
  },

  find(query) {
    validateQuery(query)
    return matchPhrase(catalog(), query).map((contract) => {
      const { description, completeness, effect, replay } = contract
      return { symbol: symbolOf(contract), ...(description && { description }), completeness, effect, replay }
    })
  },

  inspect(argument = {}) {
    const known = new Map(catalog().map((contract) => [symbolOf(contract), contract]))
    const { symbols = [...known.keys()], budget = 50 } = fieldsOf(argument, 'symbols', 'budget')
    validateArray(symbols, 'symbols')
    validateInteger(budget, 'budget', 1)
    const asked = Array.from(symbols, (symbol, index) => {
      validateString(symbol, `symbols[${index}]`)
      return symbol
    })
    const repeated = asked.find((symbol, index) => asked.indexOf(symbol) < index)
    if (repeated !== undefined) throw new TypeError(`symbols lists "${repeated}" twice`)
    const found = asked.flatMap((symbol) => known.get(symbol) ?? [])
    return {
      symbols: found.slice(0, budget),
      omitted: Math.max(0, found.length - budget),
      unknown: asked.filter((symbol) => !known.has(symbol)),
      budget,
    }
  },

  search(argument) {
    const fields = fieldsOf(argument, 'query', 'budgetBytes', 'limit', 'cursor')
    const { query, budgetBytes = 16_384, limit = 10, cursor } = fields
    validateQuery(query)
    validateInteger(budgetBytes, 'budgetBytes', MIN_BUDGET_BYTES)
    validateInteger(limit, 'limit', 1)
    return pageOf(matchWords(catalog(), query), { budgetBytes, limit, cursor })
  },
})

export const code = namespaceOf('code', CodeExecutionError, {
  run(argument) {
    const { code: source, description } = fieldsOf(argument, 'code', 'description')
    validateString(source, 'code')
    validateString(description, 'description')
    return runCode(source)
  },

  async submitBindingDraft(argument) {
    try {
      return await submitDraft(JSON.stringify(fieldsOf(argument, 'requestId', 'entry')))
    } catch (error) {
      throw new CodeExecutionError(
        `code.submitBindingDraft: ${(error as Error).message}`,
        'submitBindingDraft',
      )
    }
  },
})

// The host decides for each cell whether global bindings are on.
const { submitBindingDraft } = code as { submitBindingDraft: unknown }
Object.defineProperty(code, 'submitBindingDraft', {
  get: () => (acceptsDrafts() ? submitBindingDraft : undefined),
  enumerable: false,
})
