// Idioms whose cost should be close to linear in `n`. Each is the body of an async function.

/** What the idioms may use. It is built outside the timed part. */
export const FIXTURES = `
  const repeat = (count, step) => { let last; for (let i = 0; i < count; i++) last = step(i); return last }
  const numbers = Array.from({ length: n }, (_, i) => (i * 7919) % n)
  const words = numbers.map((number) => 'w' + number)
  const pairs = words.map((word, i) => [word, i])
  const rows = words.map((name, id) => ({ id, name }))
  const table = Object.fromEntries(pairs)
  const text = words.join(' ')
  const wide = words.join('中')
  const bytes = Uint8Array.from(numbers)
`

const strings = {
  append: `let s = ''; for (const w of words) s += w; return s.length`,
  prepend: `let s = ''; for (const w of words) s = w + s; return s.length`,
  'wrap both ends': `let s = ''; for (const w of words) s = '(' + s + w; return s.length`,
  'append by template': `let s = ''; for (const w of words) s = \`\${s}, \${w}\`; return s.length`,
  'append by concat': `let s = ''; for (const w of words) s = s.concat(w); return s.length`,
  'append to a property': `const o = { s: '' }; for (const w of words) o.s += w + '中'; return o.s.length`,
  'append after a trial': `let s = ''; for (const w of words) if ((s + w).length) s += ' ' + w; return s.length`,
  'consume by slice': `let s = wide; while (s) s = s.slice(5); return s`,
  'consume by trim': `let s = text; while (s) s = s.substring(5).trimStart(); return s`,
  'index, at': `return repeat(n, (i) => wide[i] + wide.at(i) + wide.charAt(i))`,
  'code units and points': `return repeat(n, (i) => wide.charCodeAt(i) + wide.codePointAt(i))`,
  'indexOf from an offset': `return repeat(n, (i) => wide.indexOf('中w', i) + text.lastIndexOf(' ', i))`,
  'startsWith, endsWith': `return repeat(n, (i) => text.startsWith('w1', i) || wide.endsWith('1'))`,
  'includes, found early': `return repeat(n, () => wide.includes('w0'))`,
  'comparison of long texts': `return repeat(n, () => text < wide || text === wide)`,
  'split, join': `return wide.split('中').join().split('').length`,
  'split with a limit': `return repeat(n, () => text.split(' ', 1)[0])`,
  replaceAll: `return wide.replaceAll('w', '$&$&').replaceAll('中', () => '').length`,
  'case, normalize': `return wide.toUpperCase().toLowerCase().normalize('NFD').toWellFormed().length`,
  'pad, repeat': `return 'ab'.repeat(n).padStart(9 * n, 'xy').padEnd(20 * n).trim().length`,
  iteration: `let count = 0; for (const c of wide) count++; return count + [...text].length`,
  'URI coding': `return decodeURIComponent(encodeURIComponent(wide)).length`,
  localeCompare: `return words.toSorted((a, b) => a.localeCompare(b))[1]`,
}

const regexes = {
  'literal in a loop': `return words.filter((w) => /^w\\d+5$/.test(w)).length`,
  'many patterns': `return repeat(n / 10, (i) => new RegExp('^w' + i + '$').test('w1'))`,
  'exec loop': `const r = /w(\\d+)/g; let count = 0; while (r.exec(wide)) count++; return count`,
  'sticky lexer': `const r = /\\w+|\\s/y; let count = 0; while (r.test(text)) count++; return count`,
  'anchored lexer': `let s = text, m; while ((m = /^(\\w+|\\s)/.exec(s))) s = s.slice(m[0].length); return s`,
  'consume by replace': `let s = text; while (s) s = s.replace(/^\\w+ ?/, ''); return s`,
  match: `return wide.match(/\\d+/gu).length`,
  matchAll: `return [...text.matchAll(/(?<digits>\\d+)/g)].length`,
  replace: `return text.replace(/(w)(\\d)/g, '$2$1').replace(/\\d+/g, (d) => d.length).length`,
  split: `return text.split(/\\s+/).length`,
  'search that fails': `return [/error/i, /\\bfoo|bar\\b/, /^x/m, /\\p{Lu}/u].map((r) => wide.search(r))`,
  'long match': `return /^(?:\\w+ ?)*$/.test(text) && /^[^]*?$/.test(wide)`,
}

const arrays = {
  'push, pop': `const a = []; repeat(n, (i) => a.push(i)); return repeat(n, () => a.pop())`,
  'unshift, shift': `const a = []; repeat(n, (i) => a.unshift(i)); return repeat(n, () => a.shift())`,
  queue: `const a = [...rows]; return repeat(n, () => a.push(a.shift()))`,
  'queue from new Array': `const a = new Array(n).fill(0); return repeat(n, () => a.push(a.shift()))`,
  'queue filled backwards': `const a = new Array(n); repeat(n, (i) => (a[n - 1 - i] = i)); return repeat(n, () => a.shift())`,
  'queue after a delete': `const a = [...numbers]; delete a[1]; a[1] = 0; return repeat(n, () => a.shift())`,
  'batches by splice': `const a = [...rows]; while (a.length) a.splice(0, 5); return a.length`,
  'splice near the end': `const a = [...rows]; return repeat(n, () => a.splice(-2, 1, 0).length)`,
  'shrink by length': `const a = [...rows]; while (a.length) a.length--; return a.length`,
  'fill backwards': `const a = new Array(n); repeat(n, (i) => (a[n - 1 - i] = i)); return a.reduce((x, y) => x + y)`,
  'fill from index 1': `const a = []; repeat(n, (i) => (a[i + 1] = i)); return a.reduce((x, y) => x + y)`,
  'pop with holes': `const a = new Array(n); repeat(n, (i) => (a[n - 1 - i] = i)); return repeat(n, () => a.pop())`,
  'shrink with holes': `const a = []; repeat(n, (i) => (a[2 * i] = i)); return repeat(n / 10, () => a.length--)`,
  'push with holes': `const a = new Array(5); return repeat(n, (i) => a.push(i))`,
  sparse: `const a = []; repeat(n, (i) => (a[i * 1000] = i)); return Object.keys(a).length`,
  grid: `return Array.from({ length: n / 10 }, () => Array(100).fill(0)).flat().length`,
  callbacks: `return rows.map((r) => r.id).filter((x) => x % 2).flatMap((x) => [x]).findLast((x) => x < 2)`,
  searches: `return repeat(20, () => numbers.indexOf(-1) + numbers.lastIndexOf(-1) + words.includes('x'))`,
  copies: `return repeat(20, () => numbers.slice().concat(numbers).length)`,
  'spread, from': `return repeat(20, () => [...numbers, 0].length + Array.from(numbers).length)`,
  'reverse, fill, with': `return repeat(10, () => numbers.toReversed().reverse().copyWithin(0, 9).with(0, 1).fill(0)[0])`,
  'default sort': `return numbers.toSorted()[2] + words.toSorted()[2]`,
  'sort by comparator': `return numbers.toSorted((a, b) => a - b)[2]`,
  'spread arguments': `return repeat(10, () => Math.max(...numbers) + [].push(...numbers))`,
  'typed elements': `const a = new Float64Array(n); return repeat(n, (i) => (a[i] += bytes[i] + a.length))`,
  'typed copies': `return repeat(100, () => { const a = bytes.slice(); a.set(bytes); return new Uint8Array(a)[1] })`,
  'typed fill, search': `return repeat(20, () => new Int32Array(n).fill(1).reverse().indexOf(2))`,
  'typed sort': `return Float64Array.from(numbers).sort()[2]`,
  'subarray, DataView': `const v = new DataView(bytes.buffer); return repeat(n, (i) => bytes.subarray(i)[0] + v.getUint8(i))`,
}

const objects = {
  'many keys': `const o = {}; for (const w of words) o[w] = (o[w] ?? 0) + 1; return Object.keys(o).length`,
  'integer keys': `const o = {}; for (const x of numbers) o[x * 3] = x; return Object.values(o).length`,
  'delete in order': `const o = { ...table }; for (const w of words) delete o[w]; return Object.keys(o).length`,
  'add and delete': `const o = { ...table }; return repeat(n, (i) => { o['k' + i] = i; return delete o['k' + i] })`,
  'for…in': `let sum = 0; for (const key in table) sum += table[key]; return sum`,
  'entries, assign': `return Object.entries(Object.assign({}, table)).length`,
  freeze: `return Object.isFrozen(Object.freeze({ ...table })) && Object.isFrozen(Object.freeze([...rows]))`,
  'data into accessors': `const o = { ...table }; for (const w of words) Object.defineProperty(o, w, { get: () => 1 }); return o.w0`,
  'a shape for each': `return words.map((w) => ({ id: 1, [w]: 1 })).length`,
  'a prototype for each': `return rows.map((row) => Object.create(row).id).length`,
  groupBy: `return Object.keys(Object.groupBy(rows, (r) => r.name)).length + Map.groupBy(rows, (r) => r.id).size`,
  'spread, rest': `return rows.map(({ id, ...rest }) => ({ ...rest, id })).length`,
  destructuring: `let sum = 0; for (const [, i, j = 1] of pairs) sum += i + j; return sum`,
  classes: `class A { #x = 1; get x() { return this.#x } } class B extends A {} return repeat(n, () => new B().x)`,
  'class for each': `return repeat(n / 10, () => new (class { m() { return 1 } })().m())`,
  proxy: `const p = new Proxy(table, { get: Reflect.get }); return Object.values(p).length`,
  'proxy with ownKeys': `return Object.keys(new Proxy(table, { ownKeys: Reflect.ownKeys })).length`,
  symbols: `return words.map((w) => Symbol.for(w)).length`,
  structuredClone: `return structuredClone(rows).length`,
}

const collections = {
  'Map set, delete': `const m = new Map(pairs); for (const w of words) m.delete(w); return m.size`,
  'Map as an LRU cache': `const m = new Map(pairs); return repeat(n, (i) => { m.delete(m.keys().next().value); return m.set(i, i).size })`,
  'Map with odd keys': `const m = new Map(); for (const r of rows) m.set(r, 1).set(r.id / 8, 1).set(BigInt(r.id) << 32n, 1); return m.size`,
  'Set as a work list': `const s = new Set(numbers); for (const x of s) { s.delete(x); if (x < n) s.add(x + n) } return s.size`,
  'Set algebra': `const a = new Set(words), b = new Set(numbers); return a.union(b).difference(b).intersection(a).size`,
  WeakMap: `const m = new WeakMap(); for (const r of rows) m.set(r, {}); return rows.every((r) => m.has(r))`,
  'WeakMap chain': `const m = new WeakMap(), head = {}; let key = head; repeat(n, () => m.set(key, (key = {}))); return m.has(head)`,
  WeakRef: `return rows.map((r) => new WeakRef(r)).every((r) => r.deref())`,
}

const control = {
  generators: `function* each() { yield* numbers } let sum = 0; for (const x of each()) sum += x; return sum`,
  'iterator helpers': `return numbers.values().map((x) => x + 1).filter((x) => x % 2).drop(1).toArray().length`,
  await: `let sum = 0; for (const x of numbers) sum += await x; return sum`,
  'Promise.all': `return (await Promise.all(numbers.map(async (x) => x))).length`,
  'promise chain': `return numbers.reduce((p) => p.then((x) => x + 1), Promise.resolve(0))`,
  'handled rejections': `return (await Promise.allSettled(numbers.map((x) => Promise.reject(x)))).length`,
  'async generators': `async function* each() { yield* numbers } return (await Array.fromAsync(each())).length`,
  exceptions: `return repeat(n, () => { try { throw new Error('x') } catch (error) { return error.message } })`,
  'closures, bind': `return numbers.map((x) => (() => x).bind(null)).map((f) => f.call(null)).length`,
  'eval of a long source': `return (0, eval)('(() => {' + words.map((w) => 'let ' + w + ' = "' + w + '";').join('') + 'return w1})()')`,
}

const values = {
  'JSON rows': `return JSON.parse(JSON.stringify(rows, null, 2)).length`,
  'JSON keys': `return JSON.parse(JSON.stringify(table)).w0`,
  'JSON callbacks': `return JSON.parse(JSON.stringify(rows, (_, v) => v), (_, v) => v).length`,
  'JSON lines': `return rows.map((r) => JSON.parse(JSON.stringify(r))).length`,
  'ISO dates': `return repeat(n, (i) => Date.parse(new Date(i * 1e8).toISOString()))`,
  'local dates': `return repeat(n, (i) => new Date(2020, 0, i).getDay())`,
  'number to text': `return repeat(n, (i) => (i / 7).toFixed(2) + (i / 7).toPrecision(3) + i.toString(16) + i / 7)`,
  'text to number': `return repeat(n, (i) => parseFloat(i + '.5') + parseInt(i + 'px') + Number(i + 'e1'))`,
  toLocaleString: `return repeat(n / 10, (i) => (i * 1e3).toLocaleString('en-US'))`,
  toLocaleDateString: `return repeat(n / 10, (i) => new Date(i * 1e8).toLocaleDateString('en-US'))`,
  'number at the start of a text': `return repeat(n / 10, () => parseFloat(text) + parseInt(text) + Number(text))`,
  'BigInt arithmetic': `let x = 1n; return repeat(n, (i) => String((x = (x * 31n + BigInt(i)) % 1000000007n)))`,
  'BigInt digits': `return BigInt('7'.repeat(n)).toString().length`,
}

/** At the larger size the first three allocate gigabytes, so they pass only if garbage is freed. */
const garbage = {
  strings: `return repeat(n / 10, (i) => String(i % 10).repeat(1e6).indexOf('x'))`,
  buffers: `return repeat(n / 10, () => new Uint8Array(1e6).length)`,
  'cycles that own buffers': `return repeat(n / 10, () => { const o = { b: new Uint8Array(1e6) }; o.self = o; return 1 })`,
  'small cycles': `return repeat(5 * n, () => { const o = {}; o.self = o; return 1 })`,
  'linked list': `let list = null; repeat(5 * n, () => (list = { list })); list = null; return list`,
}

export const IDIOMS = { strings, regexes, arrays, objects, collections, control, values, garbage }
