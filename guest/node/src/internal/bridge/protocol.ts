// What the session and its Node process say to each other: JSON arrays, one a line.
//
// The two take turns, so that together they behave as one thread. Node stands still from the
// session's first request until the session says `end`. To call into the session at any other time,
// Node says `wake` and waits for `go`. It says `yield` when its turn is over, and then stands still
// while the session runs the promise jobs that came of it.

export type Wire = null | boolean | number | string | Wire[]
export type Frame = Wire[]

/** A request is `[op, serial, target's id, ...values]`. */
export const Op = {
  Apply: 0,
  Construct: 1,
  /** Calls one of the other side's services, named by the first value. */
  Service: 2,
  Get: 3,
  Set: 4,
  Has: 5,
  Delete: 6,
  Keys: 7,
  Describe: 8,
  Define: 9,
  GetPrototype: 10,
  SetPrototype: 11,
  Inspect: 12,
  /** `[op, serial, value, changes to the arguments, reply flag]` */
  Return: 13,
  Throw: 14,
  /** `[op, serial, changes, whether they are the last]`: later changes to what was copied for that request. */
  Patch: 15,
  /** `[op, service, ...values]`, which gets no reply. */
  Notice: 16,
} as const

export const Flag = {
  None: 0,
  /** The callee may still fill the bytes that it was given. A `Patch` will follow. */
  StillFilling: 1,
  /** The property keeps this value until Node says `forget`, or the turn ends. */
  Stable: 2,
} as const

/** A value that is not a JSON primitive is `[tag, ...details]`. */
export const Tag = {
  Undefined: 0,
  /** An object or function of the sender's. */
  Mine: 1,
  /** Something of the receiver's, going home. */
  Yours: 2,
  Json: 3,
  Copy: 4,
  /** A copy that this request or its reply has already carried. */
  Seen: 5,
  Number: 6,
  BigInt: 7,
  Symbol: 8,
  RegisteredSymbol: 9,
  Intrinsic: 10,
  Promise: 11,
  Error: 12,
  /** Stands for the Base64 of many bytes, which came on a line of its own to spare it JSON. */
  Attachment: 13,
} as const

/** A `native` function is one of an addon, or of Node's own C++. */
export type ProxyKind = 'object' | 'array' | 'function' | 'native'

/** What stack traces call Node's program. */
export const PROGRAM_NAME = 'cellar:bridge'

/** The environment variable that carries Node's program to it. */
export const PROGRAM_VARIABLE = 'CELLAR_BRIDGE_PROGRAM'
