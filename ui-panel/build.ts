// Bundles the panel as the one classic script that DSH's module loader takes.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { buildSync, type Metafile } from 'esbuild'

const ROOT = dirname(import.meta.dirname)

/** The loader's `require` supplies these. */
const FROM_DSH = ['react', 'react/jsx-runtime', '@deepseek-ai/dsh-client-ui-primitives']

/** Writes `client.js` for the package `id`, and the licences of the packages that are in it. */
export function buildPanel(id: string, folder: string): void {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: ['ui-panel/src/index.tsx'],
    outdir: folder,
    write: false,
    metafile: true,
    bundle: true,
    minify: true,
    format: 'cjs',
    target: ['chrome111', 'firefox115', 'safari16.4'],
    jsx: 'automatic',
    external: FROM_DSH,
    define: { 'process.env.NODE_ENV': '"production"' },
    tsconfigRaw: {},
  })
  const output = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text
  // DSH removes the style elements that carry a plugin's id when it unloads the plugin.
  const script = `window.__ModuleLoader__.load({ id: ${JSON.stringify(id)}, factory(require) {
const style = document.head.appendChild(document.createElement('style'));
style.dataset.plugin = ${JSON.stringify(id)};
style.textContent = ${JSON.stringify(output('.css'))};
const module = { exports: {} };
((module) => {${output('.js')}})(module);
return module.exports;
} });
`
  writeFileSync(join(folder, 'client.js'), script)
  writeFileSync(join(folder, 'client.licenses.txt'), licences(metafile))
}

function licences({ inputs }: Metafile): string {
  const packages = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  )
  const notices = [...new Set(packages)].sort().map((path) => {
    const file = readdirSync(join(ROOT, path)).find((name) => /^licen[cs]e/i.test(name))
    if (!file) throw new Error(`${path} has no licence file`)
    return `${path.replace(/^.*node_modules\//, '')}\n\n${readFileSync(join(ROOT, path, file), 'utf8').trim()}\n`
  })
  return notices.join(`\n${'-'.repeat(80)}\n\n`)
}
