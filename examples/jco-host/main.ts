// Runs each argument as a cell of one session, which has the tool `shout`.
import { loadComponent } from './component.ts'
import { Session } from './session.ts'

const [path, ...cells] = process.argv.slice(2)
if (!path) {
  console.error('usage: node examples/jco-host/main.ts <cellar-session.wasm> <cell>...')
  process.exit(2)
}

const session = await Session.open(await loadComponent(path), {
  tools: { shout: (args) => (args as { text: string }).text.toUpperCase() },
  print: (text) => process.stdout.write(text),
})
for (const cell of cells) {
  const outcome = await session.run(cell)
  if (outcome.tag === 'err') {
    console.error(outcome.val.message)
    process.exitCode = 1
  } else if (outcome.val.tag !== 'none') console.log(outcome.val.val)
}
