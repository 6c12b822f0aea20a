import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { ROOT } from '../common/scratch.ts'
import { anchorsOf, blocksOf, linksOf, PAGES } from './markdown.ts'

test('every link leads to a file and a heading', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter((link) => {
        const [path, anchor] = link.split('#')
        const target = path ? join(dirname(page), path) : page
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor))
      })
      .map((link) => `${page}: ${link}`),
  )
  assert.deepEqual(broken, [])
})

test('the two READMEs give the same commands and pages', () => {
  const skeleton = (page: string) => ({
    commands: blocksOf(page).map(({ text }) => text.replace(/ +# .*/g, '')),
    pages: linksOf(page).filter((link) => link.endsWith('.md') && link.startsWith('docs/')),
  })
  assert.deepEqual(skeleton('README.zh.md'), skeleton('README.md'))
})
