// Turns the component into something that Node can instantiate, with jco's transpiler.
import { transpile } from '@bytecodealliance/jco-transpile'
import type { Session as Exports, ImportObject } from './generated/session.js'

/** jco's types name an import with its version, and its code looks it up without. */
export type Imports = {
  [Key in keyof ImportObject as Key extends `${infer Name}@${string}` ? Name : never]?: Partial<
    ImportObject[Key]
  >
}

export type Component = (imports: Imports) => Promise<Exports>

/** jco passes a thrown value that is not an `Error` to the component, as the error of a `result`. */
function deny(): never {
  throw { code: 'EACCES', errno: -13, description: 'this host only lets cells compute and call tools' }
}

/** Every function that `imports` leaves out fails with an `os-error`. */
function denyingTheRest(imports: Imports): object {
  const complete = (functions = {}) =>
    new Proxy(functions, { get: (_, name) => Reflect.get(functions, name) ?? deny })
  return new Proxy(imports, { get: (_, name) => complete(Reflect.get(imports, name)) })
}

export async function loadComponent(path: string): Promise<Component> {
  const { files } = await transpile(path, { name: 'session', instantiation: 'async', wasiShim: false })
  const modules = new Map(
    Object.entries(files)
      .filter(([name]) => name.endsWith('.wasm'))
      .map(([name, bytes]) => [name, WebAssembly.compile(bytes as Uint8Array<ArrayBuffer>)]),
  )
  const glue = Buffer.from(files['session.js'] ?? []).toString('base64')
  const { instantiate } = await import(`data:text/javascript;base64,${glue}`)
  return (imports) => instantiate((name: string) => modules.get(name), denyingTheRest(imports))
}
