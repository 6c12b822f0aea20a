import type { Realm } from './realm'
import { byteShapes, shapes } from './shapes'

export interface Copy {
  value: object
  shape: string
  /** What it held when it last crossed. */
  contents: unknown[]
}

/**
 * The objects that one request and its reply have copied. Both sides number them alike, which keeps
 * shared and circular references, and lets changes to a copy be carried back to its original.
 */
export class Copies {
  readonly list: Copy[] = []
  /** Plain objects are copied even if they hold functions. Native code cannot see through a proxy. */
  declare takesMethods: boolean | undefined
  /** The errors whose properties have been written. */
  declare errors: Set<object> | undefined
  declare numbers: Map<object, number> | undefined

  numberOf(value: object): number | undefined {
    const { list } = this
    if (list.length === 0) return undefined
    this.numbers ??= new Map()
    for (let at = this.numbers.size; at < list.length; at++) this.numbers.set(list[at].value, at)
    return this.numbers.get(value)
  }

  hasBytes(): boolean {
    return this.list.some(({ shape }) => shape in byteShapes)
  }
}

/** What the object holds now, if that is not what crossed. */
export function newContents({ value, shape, contents }: Copy, realm: Realm): unknown[] | undefined {
  const now = shapes[shape].read(value as never, realm)
  if (now.length !== contents.length) return now
  for (let at = 0; at < now.length; at++) {
    if (now[at] !== contents[at] && !Object.is(now[at], contents[at])) return now
  }
  return undefined
}
