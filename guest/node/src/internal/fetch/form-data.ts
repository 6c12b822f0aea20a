import { Blob, File } from '../web/blob'
import { defineInterface, refuseCloning, showFields, toUsvString } from '../web/interface'
import { makeIterable, withPair } from '../web/pairs'

type Entry = [name: string, value: string | File]

function toEntry(name: unknown, value: unknown, filename: unknown): Entry {
  if (!(value instanceof Blob)) {
    if (filename !== undefined) throw new TypeError('FormData: only a Blob can be given a file name.')
    return [toUsvString(name), toUsvString(value)]
  }
  if (value instanceof File && filename === undefined) return [toUsvString(name), value]
  const options = { type: value.type, lastModified: (value as Partial<File>).lastModified }
  return [toUsvString(name), new File([value], filename ?? 'blob', options)]
}

export class FormData implements Iterable<Entry> {
  declare [Symbol.iterator]: () => Iterator<Entry>
  #entries: Entry[] = []

  static {
    makeIterable(FormData, (form) => form.#entries)
  }

  constructor(form?: unknown) {
    if (form !== undefined)
      throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.')
  }

  append(name: unknown, value: unknown, filename?: unknown): void {
    this.#entries.push(toEntry(name, value, filename))
  }

  delete(name: unknown): void {
    this.#entries = this.#entries.filter((entry) => entry[0] !== toUsvString(name))
  }

  get(name: unknown): string | File | null {
    return this.getAll(name)[0] ?? null
  }

  getAll(name: unknown): (string | File)[] {
    return this.#entries.filter((entry) => entry[0] === toUsvString(name)).map(([, value]) => value)
  }

  has(name: unknown): boolean {
    return this.get(name) !== null
  }

  set(name: unknown, value: unknown, filename?: unknown): void {
    this.#entries = withPair(this.#entries, toEntry(name, value, filename))
  }
}

refuseCloning(FormData)
defineInterface(FormData)
showFields(FormData.prototype, (form: FormData) =>
  Object.fromEntries(
    [...form].map(([name, value]) => [name, form.getAll(name).length > 1 ? form.getAll(name) : value]),
  ),
)
