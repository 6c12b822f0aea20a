/**
 * What Rust gives the Node library. Only library modules can import it.
 * Arguments are not validated here: a wrong type is a plain TypeError.
 */
declare module 'cellar:native' {
  // Values

  /** Node's `util.inspect` options. Missing ones take Node's defaults; `null` means no limit. */
  export interface InspectOptions {
    showHidden?: boolean
    depth?: number | null
    colors?: boolean
    customInspect?: boolean
    showProxy?: boolean
    maxArrayLength?: number | null
    maxStringLength?: number | null
    breakLength?: number
    compact?: boolean | number
    sorted?: boolean | ((a: string, b: string) => number)
    getters?: boolean | 'get' | 'set'
    numericSeparator?: boolean
  }
  /** Node's `util.inspect`. It calls `Symbol.for('nodejs.util.inspect.custom')` methods. */
  export function inspect(value: unknown, options?: InspectOptions): string
  /** Node's `util.formatWithOptions`, with the arguments as an array. */
  export function format(options: InspectOptions | undefined, args: readonly unknown[]): string
  /** Terminal columns, not counting colour codes. */
  export function stringWidth(text: string): number
  /** What an object really is, whatever its prototype says. `undefined` for primitives. */
  export function kindOf(value: unknown): Kind | undefined
  export type Kind =
    | 'Object'
    | 'Array'
    | 'Arguments'
    | 'Function'
    | 'Error'
    | 'Date'
    | 'RegExp'
    | 'Promise'
    | 'Proxy'
    | 'Map'
    | 'Set'
    | 'WeakMap'
    | 'WeakSet'
    | 'WeakRef'
    | 'MapIterator'
    | 'SetIterator'
    | 'Generator'
    | 'AsyncGenerator'
    | 'Module'
    | 'ArrayBuffer'
    | 'SharedArrayBuffer'
    | 'DataView'
    | 'TypedArray'
    | 'Number'
    | 'String'
    | 'Boolean'
    | 'Symbol'
    | 'BigInt'

  /** Own keys that are not indices. Listing all of a typed array's would cost a string for each element. */
  export function namedKeys(object: object): (string | symbol)[]

  // Text and bytes

  export type Encoding = 'utf8' | 'utf16le' | 'latin1' | 'ascii' | 'hex' | 'base64' | 'base64url'
  /** As `Buffer.from(text, encoding)`, as lenient as Node with bad hex and base64. */
  export function encode(text: string, encoding: Encoding): ArrayBuffer
  /** As `buffer.toString(encoding)`. A BOM is kept. */
  export function decode(bytes: ArrayBufferView, encoding: Encoding): string
  export function utf8Length(text: string): number
  /** -1, 0 or 1. */
  export function compareBytes(a: ArrayBufferView, b: ArrayBufferView): number
  /** The first (or last) offset of `needle`, or -1. */
  export function findBytes(haystack: ArrayBufferView, needle: ArrayBufferView, last: boolean): number
  export interface Decoder {
    /** The WHATWG name in lower case, such as `gbk`. */
    readonly encoding: string
  }
  /** A streaming WHATWG decoder, or `undefined` for an unknown label. */
  export function makeDecoder(label: string, fatal: boolean, ignoreBom: boolean): Decoder | undefined
  /** `undefined` if a fatal decoder meets bad bytes. After that or `last`, the decoder starts afresh. */
  export function decodeWith(
    decoder: Decoder,
    bytes: ArrayBufferView | ArrayBuffer,
    last: boolean,
  ): string | undefined
  export function fillRandom(bytes: ArrayBufferView): void

  /** `path.posix.join`, or `undefined` if a part is not a string. */
  export function joinPath(...parts: unknown[]): string | undefined

  // URLs

  export interface UrlParts {
    href: string
    origin: string
    protocol: string
    username: string
    password: string
    host: string
    hostname: string
    port: string
    pathname: string
    search: string
    hash: string
  }
  /** `undefined` if the URL is not valid. */
  export function parseUrl(input: string, base?: string): UrlParts | undefined
  /** Applies a WHATWG setter. A value that it refuses leaves the URL as it was. */
  export function updateUrl(
    href: string,
    part: Exclude<keyof UrlParts, 'href' | 'origin'>,
    value: string,
  ): UrlParts
  /** An empty string if the domain is not valid. */
  export function domainToAscii(domain: string): string
  export function domainToUnicode(domain: string): string

  // The session. None of this may be called while the library is first loaded.

  /** Bytes are passed on as they are. Text carries its own line endings. */
  export function write(channel: 'stdout' | 'stderr', chunk: string | ArrayBufferView): void
  export function platform(): { os: string; arch: string; pid: number }
  /** Under `cellar run FILE`, the file and its arguments. Else empty. */
  export function commandLine(): string[]
  /** Whether the host is `cellar run`. */
  export function isCommand(): boolean
  /** Whether the session is one program, whose end is the host's. */
  export function mayExit(): boolean
  /** Only if `mayExit()`. */
  export function exit(status: number): never
  /** Blocks, in whole milliseconds. */
  export function sleep(time: number): void
  export function workingDirectory(): string
  export function environment(): [string, string][]
  export function variable(name: string): string | undefined
  /** Milliseconds since the session began. Never goes back, even across a restart. */
  export function uptime(): number
  /** Bytes of linear memory. */
  export function memorySize(): number
  /** Promise reactions, ticks and microtasks run with the context that was set when they were queued. */
  export function asyncContext(): object | undefined
  export function setAsyncContext(context: object | undefined): void
  /** Queues a callback as `process.nextTick` does: before the promise jobs of the same turn. */
  export function nextTick(callback: () => void): void
  export function queueMicrotask(callback: () => void): void
  /** A `require` that resolves from the given absolute file name. */
  export function createRequire(filename: string): (id: string) => unknown
  /** Runs code as a script in the global scope. */
  export function runScript(code: string, filename: string): unknown
  /** All of Node's, as `module.builtinModules` lists them. */
  export function builtinModules(): string[]

  // Handles: things that live in the host, and die in a restart, rollback, undo or fork.

  export type Handle = number
  export interface Watcher {
    /** For the notice after a loss: `timer`, `open file`. */
    kind: string
    /**
     * What the user holds. Variables that lead to one of these are named in the notice. A function
     * here that would resolve a promise rejects it instead.
     */
    owners: unknown[]
    /** Called for each event. What it throws is reported as an uncaught exception. */
    event?(message?: Message): void
    /** Called once if the handle dies, with an error (`code: 'ERR_CELLAR_HANDLE_LOST'`) that says why. */
    lost?(error: Error): void
  }
  export function watch(handle: Handle, watcher: Watcher): void
  /** Cancels or closes, and stops watching. Call it also after a single-shot timer has fired. */
  export function release(handle: Handle): void
  export function keepAlive(handle: Handle, keep: boolean): void
  /** `delay` is in whole milliseconds. With 0, it fires on the next turn, as `setImmediate` does. */
  export function startTimer(delay: number, repeat: boolean): Handle
  /** Sets the zone of local times. `undefined` goes back to the host's. */
  export function setTimeZone(name: string | undefined): void

  // Files. See wit/files.wit. A failure throws an `OsError`.

  export interface OsError {
    code: string
    errno: number
    description: string
  }
  /** A string is a path; a number is an open file. */
  export type Target = string | Handle
  export interface Metadata {
    dev: number
    ino: number
    mode: number
    nlink: number
    uid: number
    gid: number
    rdev: number
    size: number
    blksize: number
    blocks: number
    atimeMs: number
    mtimeMs: number
    ctimeMs: number
    birthtimeMs: number
  }
  /** `flags` adds up 1 read, 2 write, 4 append, 8 create, 16 exclusive and 32 truncate. */
  export function open(path: string, flags: number, mode: number): Handle
  /** Fills `into` from its start, and gives the count of bytes. */
  export function read(file: Handle, into: ArrayBufferView, position: number | undefined): number
  /** A string is written as UTF-8. Gives the count of bytes. */
  export function writeTo(file: Handle, data: ArrayBufferView | string, position: number | undefined): number
  export function sync(file: Handle): void
  export function setLength(file: Handle, length: number): void
  export function readFile(path: string): ArrayBuffer
  export function readText(path: string, encoding: Encoding): string
  export function stats(target: Target, followLink: boolean, prototype: object): Metadata
  export function access(path: string, mode: number): void
  export function setMode(target: Target, mode: number): void
  export function setTimes(target: Target, followLink: boolean, accessed: number, modified: number): void
  /** Names, and beside them each entry's type bits (`S_IFDIR` and so on). */
  export function readDirectory(path: string): [names: string[], types: number[]]
  /** Objects with `name`, `parentPath`, and under `typeKey` one of the `UV_DIRENT_` constants. */
  export function readEntries(path: string, prototype: object, typeKey: symbol): object[]
  export function makeDirectory(path: string, mode: number): void
  export function removeDirectory(path: string): void
  export function unlink(path: string): void
  export function rename(from: string, to: string): void
  export function copy(from: string, to: string, exclusive: boolean): void
  export function hardLink(existing: string, path: string): void
  export function symlink(contents: string, path: string): void
  export function readLink(path: string): string
  export function realPath(path: string): string

  // Channels: child processes and HTTP requests. See wit/channels.wit. Their messages go to the
  // handle's watcher, or to `receive`. Release the handle after the last one.

  export type Message =
    | { type: 'data'; stream: number; bytes: ArrayBuffer }
    | { type: 'end'; stream: number }
    | { type: 'sent'; error: OsError | undefined }
    | { type: 'exit'; code: number | null; signal: number | null }
    | { type: 'response'; status: number; headers: [string, string][] }
    | { type: 'failure'; error: OsError }
  export type Data = ArrayBufferView | ArrayBuffer | string
  /**
   * `stdio` has three entries. With `inheritedExcept`, the child also gets all the host's variables but those.
   * Throws an `OsError`.
   */
  export function spawn(
    program: string,
    args: string[],
    environment: [string, string][],
    stdio: ('pipe' | 'ignore' | Handle)[],
    directory?: string,
    name?: string,
    inheritedExcept?: string[],
    /** It works for the session, and ends when the access mode widens or the workspace is left. */
    isHelper?: boolean,
  ): [child: Handle, pid: number]
  export function kill(child: Handle, signal: number): boolean
  export function findNode(): string | undefined
  /** `proxy` is a URL. Throws an `OsError`. */
  export function startRequest(
    method: string,
    url: string,
    headers: [string, string][],
    body?: Data,
    proxy?: string,
  ): Handle
  export function send(channel: Handle, data: Data): void
  export function closeInput(channel: Handle): void
  export function pause(channel: Handle, stream: number, paused: boolean): void
  /** Blocks. `undefined` after the timeout, or if the channel has ended. */
  export function receive(channel: Handle, timeout?: number): Message | undefined

  // Digests. See wit/hashing.wit.

  /** In Node's spelling, such as `sha256` and `sha3-256`. */
  export function hashNames(): string[]
  /** `state` is `undefined` at first. Gives the digest if `finish` is set, and else the new state. */
  export function hash(name: string, state: ArrayBuffer | undefined, data: Data, finish: boolean): ArrayBuffer
  export function pbkdf2(
    name: string,
    password: Data,
    salt: Data,
    rounds: number,
    length: number,
  ): ArrayBuffer
  export function scrypt(
    password: Data,
    salt: Data,
    logCost: number,
    blockSize: number,
    parallelism: number,
    length: number,
  ): ArrayBuffer
  export function crc32(data: Data, start: number): number

  // Compression

  export interface ZlibStream {
    readonly brand: unique symbol
  }
  /** With no `level`, it decompresses. `windowBits` is 9 to 15. */
  export function makeZlib(
    format: 'zlib' | 'gzip' | 'raw',
    level: number | undefined,
    windowBits: number,
    dictionary?: ArrayBufferView,
  ): ZlibStream
  /**
   * Takes input until it is used up, the stream ends, or `maxOutput` bytes have been made. `flush`
   * is zlib's constant. Bad data throws an `Error` with zlib's message and `code`.
   */
  export function runZlib(
    stream: ZlibStream,
    input: ArrayBufferView,
    flush: number,
    maxOutput: number,
  ): { output: ArrayBuffer; consumed: number; ended: boolean }

  // More of the session

  export interface Machine {
    hostname: string
    kernel: [name: string, release: string, version: string, processor: string]
    user: string
    uid: number
    gid: number
    home: string
    processors: number
    totalMemory: number
    freeMemory: number
    uptime: number
    load: [number, number, number]
  }
  /** `undefined` in the access mode `isolated`. */
  export function machine(): Machine | undefined
  /** The running cell's tools. The schemas are JSON text. */
  export function describeTools(): {
    name: string
    description?: string
    parameters?: string
    returns?: string
  }[]
  /** Runs a cell in a new session. Rejects with a `CodeExecutionError`. */
  export function runCode(source: string): Promise<{ logs: string[]; result?: unknown }>
  /** Whether the running cell's host takes drafts. */
  export function acceptsDrafts(): boolean
  /** Hands the JSON of a global binding's draft to the host. */
  export function submitDraft(draft: string): Promise<unknown>
  /**
   * Offers `handler` each uncaught exception from a callback, and each unhandled rejection with its
   * promise. If it returns true, no warning is printed.
   */
  export function onUncaught(handler: (error: unknown, promise?: Promise<unknown>) => boolean): void
}
