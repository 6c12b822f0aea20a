// Runs every benchmark beside its peer, or those whose names hold one of the given words.
import { existsSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { resolve } from 'node:path'
import { messageOf } from '../dsh-plugin/src/errors.ts'
import { bridge } from './subjects/bridge.ts'
import { cells } from './subjects/cells.ts'
import { disk } from './subjects/disk.ts'
import { editor } from './subjects/editor.ts'
import { large } from './subjects/large.ts'
import { mcp } from './subjects/mcp.ts'
import { memory } from './subjects/memory.ts'
import { node } from './subjects/node.ts'
import { panel } from './subjects/panel.ts'
import { scaling } from './subjects/scaling.ts'
import { startup } from './subjects/startup.ts'
import { tools } from './subjects/tools.ts'
import { workloads } from './subjects/workloads.ts'
import { printTable } from './support/table.ts'

const SUBJECTS = {
  cells,
  mcp,
  tools,
  bridge,
  startup,
  disk,
  memory,
  node,
  editor,
  panel,
  large,
  workloads,
  scaling,
}

const [path, ...filters] = process.argv.slice(2)
const binary = path && resolve(process.env.INIT_CWD ?? '.', path)
const chosen = Object.entries(SUBJECTS).filter(
  ([name]) => filters.length === 0 || filters.some((filter) => name.includes(filter)),
)
if (!binary || !existsSync(binary) || chosen.length === 0) {
  console.error(`usage: npm run bench -- <cellar binary> [${Object.keys(SUBJECTS).join(' | ')}]...`)
  process.exit(2)
}

console.log(
  `${cpus()[0]?.model}, ${availableParallelism()} cores, ${process.platform}, Node ${process.version}`,
)
for (const [name, measure] of chosen) {
  console.log(`\n## ${name}\n`)
  try {
    printTable(await measure(binary))
  } catch (error) {
    // A missed target is only reported. A benchmark that cannot run, or a wrong answer, fails the run.
    console.error(`failed: ${messageOf(error)}`)
    process.exitCode = 1
  }
}
