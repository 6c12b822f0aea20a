// What other parsers say of a file: V8's, TypeScript's and the `yaml` package's.
import vm from 'node:vm'
import { messageOf } from '../../dsh-plugin/src/errors.ts'
// TypeScript 7, which checks this project, has no parser that runs in process.
import ts from '../../guest/node/node_modules/typescript/lib/typescript.js'
import { parseAllDocuments } from '../dsh/node_modules/yaml/dist/index.js'

/** Gives the first error, or `undefined` for a valid file. */
type Peer = (text: string, path: string) => string | undefined

/** A malformed `/// <reference>` is still a comment. */
const BAD_REFERENCE_COMMENT = 1084
const COMMONJS_PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname']
const JSON_WITH_COMMENTS =
  /\.jsonc$|[/\\]([tj]sconfig[^/\\]*|tsdoc-metadata|\.eslintrc|\.vscode[/\\].*)\.json$/i

export const PEERS: { kind: string; files: RegExp; errorIn: Peer }[] = [
  { kind: 'js', files: /\.([mc]?js|jsx)$/i, errorIn: javascript },
  { kind: 'ts', files: /\.([mc]?ts|tsx)$/i, errorIn: (text, path) => parseError(sourceFile(text, path)) },
  { kind: 'json', files: /\.jsonc?$/i, errorIn: json },
  { kind: 'yaml', files: /\.ya?ml$/i, errorIn: yaml },
]

function thrownBy(parse: () => unknown): string | undefined {
  try {
    parse()
    return undefined
  } catch (error) {
    return messageOf(error)
  }
}

function javascript(text: string, path: string): string | undefined {
  const asModule = () => thrownBy(() => new vm.SourceTextModule(text))
  const asCommonJs = () => thrownBy(() => vm.compileFunction(text, COMMONJS_PARAMETERS))
  if (/\.mjs$/i.test(path)) return asModule()
  if (/\.cjs$/i.test(path)) return asCommonJs()
  const error = asCommonJs() && thrownBy(() => new vm.Script(text)) && asModule()
  if (!error) return undefined
  // V8 has no JSX, so it judges what TypeScript makes of it.
  if (!/Unexpected token '<'/.test(error)) return error
  const compilerOptions = { jsx: ts.JsxEmit.React, target: ts.ScriptTarget.ESNext }
  const compiled = ts.transpileModule(text, { fileName: 'a.jsx', compilerOptions, reportDiagnostics: true })
  return firstOf(compiled.diagnostics) ?? thrownBy(() => new vm.SourceTextModule(compiled.outputText))
}

function sourceFile(text: string, path: string): ts.SourceFile {
  return ts.createSourceFile(path.toLowerCase(), text, ts.ScriptTarget.ESNext)
}

/** TypeScript leaves early errors, such as a repeated `let`, to its type checker. They are not seen here. */
function parseError(file: ts.SourceFile & { parseDiagnostics?: ts.Diagnostic[] }): string | undefined {
  return firstOf(file.parseDiagnostics?.filter(({ code }) => code !== BAD_REFERENCE_COMMENT))
}

function firstOf([first]: readonly ts.Diagnostic[] = []): string | undefined {
  return first && ts.flattenDiagnosticMessageText(first.messageText, ' ')
}

function json(text: string, path: string): string | undefined {
  const strictError = thrownBy(() => JSON.parse(text))
  if (!strictError || !JSON_WITH_COMMENTS.test(path)) return strictError
  const { error } = ts.parseConfigFileTextToJson(path, text)
  return error && firstOf([error])
}

function yaml(text: string): string | undefined {
  return parseAllDocuments(text, { prettyErrors: false }).flatMap(({ errors }) => errors)[0]?.message
}
