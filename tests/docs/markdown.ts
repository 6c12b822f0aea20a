// The manual's pages, as far as the tests look into them.
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../common/scratch.ts'

export const PAGES = globSync(['README*.md', 'docs/*.md'], { cwd: ROOT }).sort()

export interface Block {
  language: string
  text: string
  line: number
}

const FENCED = /^```(\w*)\n(.*?)^```$/gms

const read = (page: string) => readFileSync(join(ROOT, page), 'utf8')
const proseOf = (page: string) => read(page).replace(FENCED, '')

export function blocksOf(page: string): Block[] {
  return [...read(page).matchAll(FENCED)].map(({ 1: language = '', 2: text = '', index, input }) => ({
    language,
    text: text.trimEnd(),
    line: input.slice(0, index).split('\n').length,
  }))
}

/** The targets of the links and images that stay inside the repository. */
export function linksOf(page: string): string[] {
  const targets = proseOf(page)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/\]\(([^)\s]+)\)/g)
  return [...targets].map(([, target = '']) => target).filter((target) => !URL.canParse(target))
}

/** The names that GitHub gives the headings. */
export function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title = '']) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  )
}
