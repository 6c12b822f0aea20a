// Which of Node's tests measure the guest's modules.

/** What follows `test-` in the names of each module's tests. The first match counts. */
export const MODULES: Record<string, RegExp> = {
  assert: /^assert/,
  buffer: /^buffer/,
  child_process: /^child-process/,
  console: /^console/,
  crypto:
    /^(crypto-(hash|hmac|hkdf|oneshot-hash|pbkdf2|random|scrypt|from-binary)|webcrypto-(digest|(get)?[rR]andom))/,
  diagnostics_channel: /^diagnostics-channel/,
  events: /^(event-(emitter|capture)|events-)/,
  fs: /^(fs|file-(read|write|validate)|filehandle)/,
  os: /^os/,
  path: /^path/,
  perf_hooks: /^(perf-hooks|performance)/,
  process: /^(process|next-tick)/,
  querystring: /^querystring/,
  readline: /^readline/,
  stream: /^(stream|readable)/,
  string_decoder: /^string-decoder/,
  timers: /^timers/,
  url: /^(url|whatwg-url)/,
  util: /^util/,
  zlib: /^zlib/,
  'web globals':
    /^(whatwg|webstream|abort(controller|signal)|event-?target|blob|file\.|domexception|btoa|structuredClone)/,
}

const named = (modules: string) => new RegExp(`(require\\(|from |import\\()['"](node:)?(${modules})['"/]`)

/** Why a test is left out, by what its source holds. The first match counts. */
export const EXCLUSIONS: Record<string, (source: string, module: string) => boolean> = {
  'needs Node internals or flags': (source) =>
    /^\/\/ Flags:(?! --no-warnings$)|internalBinding|process\.binding/m.test(source) ||
    named('internal|_\\w+').test(source),
  'uses the network': (source) =>
    named('net|https?|http2|tls|dgram|dns|inspector').test(source) ||
    /\bfetch\(|\bping\b|common\/(udp|net)/.test(source),
  'uses what a cell may not': (source, module) =>
    named('cluster|worker_threads').test(source) ||
    (module !== 'child_process' && /process\.exit\(/.test(source)) ||
    /process\.(abort|kill|chdir|set[ug]id|sete[ug]id)\(/.test(source),
  'tests a second Node process': (source, module) =>
    module !== 'child_process' && /process\.(execPath|argv\[0\])|\bfork\(|\bexecPath\b/.test(source),
}
