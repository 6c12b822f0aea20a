// Writes the WIT's types to generated/, for the type checker only.
import { join } from 'node:path'
import { generateHostTypes, writeFiles } from '@bytecodealliance/jco-transpile'

const wit = join(import.meta.dirname, '../../wit')
const outDir = join(import.meta.dirname, 'generated')
await writeFiles(
  await generateHostTypes(wit, {
    name: 'session',
    worldName: 'session',
    instantiation: { tag: 'async' },
    outDir,
  }),
)
