// Runs the examples in the manual. A block's language says how:
//
// console     commands after `$`, each with exactly what it prints
// sh          commands that must succeed, apart from those that build or install
// ts          a file if its first line names one, and otherwise a cell. A cell is only parsed if it
//             calls on a host that its page has not set up
// json, yaml  parsed. A list of `mcpServers` is started
// none        played against `cellar serve` if its lines start with arrows
//
// Anything else, such as `text` or `rust`, is not run.
import { type TestContext, test } from 'node:test'
import { Scratch } from '../common/scratch.ts'
import { type Block, blocksOf, PAGES } from './markdown.ts'
import { Reader } from './reader.ts'

/** Makes what a page takes for granted. */
const PREPARATIONS: Record<string, string> = {
  'docs/dsh.md': "CELLAR_HOME=~/.dsh/cellar cellar run --session SESSION-ID -e 'const a = 1'",
  'docs/editor.md': `mkdir src
    (seq 50; echo 'const retries = 3') > src/app.ts
    echo '{}' > tsconfig.json
    echo 'export {}' > draft.ts`,
}

const CALLS_THE_HOST = /\btools\b|submitBindingDraft/

async function follow(t: TestContext, reader: Reader, { language, text }: Block): Promise<void> {
  const obstacle = ['console', 'sh'].includes(language) && reader.obstacle(text)
  const file = /^\/\/ ([\w-]+\.ts)\n/.exec(text)?.[1]
  if (obstacle) t.skip(obstacle)
  else if (language === 'console') reader.transcript(text)
  else if (language === 'sh') {
    if (reader.commands(text) === 0) t.skip('it only builds or installs')
  } else if (language === '') await reader.exchange(text)
  else if (language === 'json' && text.includes('"mcpServers"')) await reader.servers(text)
  else if (language === 'ts' && !file && (reader.hasTools || !CALLS_THE_HOST.test(text)))
    await reader.cell(text)
  else reader.saveValid(file ?? `example.${language}`, text)
}

function isExample({ language, text }: Block): boolean {
  return language ? ['console', 'sh', 'ts', 'json', 'yaml'].includes(language) : text.startsWith('→')
}

for (const page of PAGES) {
  const examples = blocksOf(page).filter(isExample)
  if (examples.length === 0) continue
  test(page, async (t) => {
    const reader = new Reader(new Scratch(t))
    reader.commands(PREPARATIONS[page] ?? '')
    for (const block of examples) await t.test(`line ${block.line}`, (t) => follow(t, reader, block))
  })
}
