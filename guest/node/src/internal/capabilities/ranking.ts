// Orders contracts by how well they match a query.

import { type Contract, symbolOf } from './catalog'

/** These say nothing about a task, and nearly every description has them. */
const FILLERS = new Set('a an and for from how i in is it of on or the this to with'.split(' '))

/** Words end at punctuation and at camelCase. Chinese has no spaces, so each character stands alone. */
function wordsOf(text: string): string[] {
  const spaced = text.replace(/([a-z\d](?=[A-Z])|[A-Z](?=[A-Z][a-z]))/g, '$1 ')
  return spaced.toLowerCase().match(/\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu) ?? []
}

/** With a space at each end, `includes` finds only whole words. */
function phraseOf(text: string): string {
  return ` ${wordsOf(text).join(' ')} `
}

/** The phrases to look for one by one. Most Chinese words have two characters, so a run gives its pairs. */
function termsOf(query: string): string[] {
  const parts = query.split(/(\p{Script=Han}+)/u)
  const terms = parts.flatMap((part, index) => {
    const words = wordsOf(part)
    const isChinese = index % 2 === 1
    return isChinese && words.length > 1 ? words.slice(1).map((word, at) => `${words[at]} ${word}`) : words
  })
  const telling = terms.filter((term) => !FILLERS.has(term))
  return [...new Set(telling.length > 0 ? telling : terms)].map((term) => ` ${term} `)
}

/** Exact names come first. Then `score` decides, and a contract that scores 0 is left out. */
function ranked(
  contracts: Contract[],
  query: string,
  score: (name: string, description: string) => number,
): Contract[] {
  const wanted = query.trim().toLowerCase()
  return contracts
    .map((contract) => {
      const symbol = symbolOf(contract)
      const names = [contract.name, contract.namespace, symbol].map((name) => name.toLowerCase())
      const exactness = names.lastIndexOf(wanted) + 1
      const points = exactness ? 0 : score(phraseOf(symbol), phraseOf(contract.description ?? ''))
      return { contract, exactness, points }
    })
    .filter(({ exactness, points }) => exactness > 0 || points > 0)
    .sort((a, b) => b.exactness - a.exactness || b.points - a.points)
    .map(({ contract }) => contract)
}

/** The query's words must be side by side, in the name or else in the description. */
export function matchPhrase(contracts: Contract[], query: string): Contract[] {
  const phrase = phraseOf(query)
  return ranked(contracts, query, (name, description) => {
    if (!phrase.trim()) return 0
    return name.includes(phrase) ? 2 : Number(description.includes(phrase))
  })
}

/** Any of the query's words will do. More of them rank higher, and words in the name break a tie. */
export function matchWords(contracts: Contract[], query: string): Contract[] {
  const terms = termsOf(query)
  const countIn = (text: string) => terms.filter((term) => text.includes(term)).length
  return ranked(
    contracts,
    query,
    (name, description) => countIn(name + description) * (terms.length + 1) + countIn(name),
  )
}
