// Popular npm packages, each with a small realistic use.

export interface Use {
  name: string
  version: string
  kind: string
  /** The body of an async function of `m`, the package's default export or else `all`, its exports. */
  code: string
}

/** The keys are `name@version`. */
function ofKind(kind: string, uses: Record<string, string>): Use[] {
  return Object.entries(uses).map(([id, code]) => {
    const at = id.lastIndexOf('@')
    return { name: id.slice(0, at), version: id.slice(at + 1), kind, code }
  })
}

export const USES: Use[] = [
  ...ofKind('Parsers', {
    'acorn@8.19.2': `return m.parse('const f = async ({ a }) => a ?? /x+/u', { ecmaVersion: 2024 })`,
    '@babel/parser@8.1.9': `
      return m.parse('let a: Array<number> = [<b c="d" />]', { plugins: ['typescript', 'jsx'] }).program`,
    'postcss@8.5.35': `
      const upper = { postcssPlugin: 'upper', Declaration(node) { node.value = node.value.toUpperCase() } }
      return (await m([upper]).process('a { color: red } @media print { b { top: 1px } }', { from: undefined })).css`,
    'fast-xml-parser@5.12.2': `
      return new m.XMLParser({ ignoreAttributes: false }).parse('<a id="1"><b>2</b><b>x &amp; y</b></a>')`,
    'graphql@17.2.0': `
      const schema = m.buildSchema('type Query { add(a: Int!, b: Int!): Int }')
      return m.graphql({ schema, source: '{ add(a: 1, b: 2) }', rootValue: { add: ({ a, b }) => a + b } })`,
    'semver@7.8.6': `return [m.maxSatisfying(['1.2.3', '1.4.0', '2.0.0'], '^1.2'), m.inc('1.2.3-rc.1', 'prerelease')]`,
  }),
  ...ofKind('Data formats', {
    'json5@2.2.3': `return m.stringify(m.parse("{ a: 0x10, /* note */ b: ['c',], d: +Infinity }"))`,
    'smol-toml@1.9.1': `return m.stringify(m.parse('a = 1\\n[b]\\nc = [1.5, "d"]\\nday = 2020-01-02'))`,
    'yaml@2.9.1': `
      const document = m.parseDocument('# note\\na: &x [1, 2]\\nb: *x\\nc: |\\n  text\\n')
      document.set('d', { e: null })
      return [document.toJS(), String(document)]`,
    'js-yaml@5.6.2': `return m.dump(m.load('a: [1, two, 3.5]\\nb:\\n  - c: true\\n    d: "e: f"'))`,
    'papaparse@5.7.2': `
      const { data } = m.parse('a,b\\n1,"x, y"\\n2.5,z', { header: true, dynamicTyping: true })
      return [data, m.unparse(data)]`,
    'csv-parse@7.0.3': `return Array.fromAsync(m.parse('a,b\\n1,"x ""y"""\\n', { columns: true, cast: true }))`,
    'iconv-lite@1.1.0': `return [m.encode('你好', 'gbk'), m.decode(Buffer.from('82a0', 'hex'), 'shift_jis')]`,
  }),
  ...ofKind('Validators', {
    'zod@4.6.7': `
      const user = m.object({ name: m.string().min(2), mail: m.email(), age: m.number().default(3) })
      return [user.parse({ name: 'ab', mail: 'a@example.com' }), user.safeParse({ name: 'a' }).error.issues]`,
    'ajv@8.21.0': `
      const check = new m({ allErrors: true }).compile({
        type: 'object', required: ['a'], properties: { b: { type: 'string', pattern: '^x' } } })
      return [check({ a: 1 }), check({ b: 'y' }), check.errors]`,
    'joi@18.3.2': `
      const schema = m.object({ mail: m.string().email(), count: m.number().max(3) })
      return [schema.validate({ mail: 'a@example.com', count: '2' }), schema.validate({ count: 9 }).error.message]`,
    'validator@13.15.35': `
      return [m.isEmail('a@example.com'), m.isURL('http:/x'), m.isIP('::1'), m.escape('<a>'), m.isISO8601('2020-13')]`,
  }),
  ...ofKind('Dates', {
    'dayjs@1.11.23': `return m('2024-01-31T10:00').add(1, 'month').format('ddd D MMM YYYY HH:mm Z')`,
    'date-fns@4.4.0': `
      const day = m.parseISO('2024-03-09T12:00')
      return [m.format(m.addDays(day, 2), 'PPPPp'), m.formatDistance(day, new Date(2020, 0))]`,
    'luxon@3.7.2': `
      const time = m.DateTime.fromISO('2024-03-10T06:30Z').setZone('Asia/Tokyo').plus({ days: 1 })
      return [time.toISO(), time.setLocale('en-US').toFormat('cccc d LLLL')]`,
    'moment@2.31.0': `return [m.utc('2024-02-29').add(1, 'year').format('LLLL'), m.duration(90, 'minutes').humanize()]`,
  }),
  ...ofKind('Archives', {
    'jszip@3.10.2': `
      const bytes = await new m().file('a/b.txt', 'text '.repeat(99))
        .generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' })
      return [bytes.length, await (await m.loadAsync(bytes)).file('a/b.txt').async('string')]`,
    'fflate@0.8.4': `return m.strFromU8(m.unzipSync(m.zipSync({ a: m.strToU8('héllo '.repeat(50)) })).a)`,
    'tar@8.2.3': `
      fs.mkdirSync('in'); fs.mkdirSync('out'); fs.writeFileSync('in/a.txt', 'text')
      await m.create({ gzip: true, file: 'a.tgz' }, ['in'])
      await m.extract({ file: 'a.tgz', cwd: 'out' })
      return fs.readFileSync('out/in/a.txt', 'utf8')`,
    'adm-zip@0.7.2': `
      const zip = new m()
      zip.addFile('a/b.txt', Buffer.from('text '.repeat(20)))
      zip.writeZip('a.zip')
      new m('a.zip').extractAllTo('out')
      return fs.readFileSync('out/a/b.txt', 'utf8')`,
  }),
  ...ofKind('Documents', {
    'xlsx@0.18.5': `
      const book = m.utils.book_new()
      m.utils.book_append_sheet(book, m.utils.json_to_sheet([{ a: 1, b: 'é' }, { a: 2.5 }]), 'One')
      return m.utils.sheet_to_json(m.read(m.write(book, { type: 'buffer', bookType: 'xlsx' })).Sheets.One)`,
    'exceljs@4.4.0': `
      const book = new m.Workbook()
      book.addWorksheet('One').addRows([['a', 1], [new Date(0), { formula: 'B1*2', result: 2 }]])
      await book.xlsx.writeFile('a.xlsx')
      return (await new m.Workbook().xlsx.readFile('a.xlsx')).getWorksheet('One').getSheetValues()`,
    'pdf-lib@1.17.1': `
      const made = await m.PDFDocument.create()
      made.addPage([200, 100]).drawText('Hello')
      made.setTitle('Title')
      const read = await m.PDFDocument.load(await made.save())
      return [read.getTitle(), read.getPage(0).getSize()]`,
    'pngjs@7.0.0': `
      const image = new m.PNG({ width: 2, height: 2 })
      image.data.fill(200)
      return m.PNG.sync.read(m.PNG.sync.write(image)).data`,
  }),
  ...ofKind('HTML and Markdown', {
    'cheerio@1.2.0': `
      const $ = m.load('<ul><li class=a>One<li><a href="/x">Two</a></ul>')
      $('li.a').addClass('b')
      return [$('li').map((_, item) => $(item).text()).get(), $('a').attr('href'), $.html()]`,
    'parse5@8.1.1': `return m.serialize(m.parse('<title>a</title><table><td>b &copy; <p>c'))`,
    'linkedom@0.18.15': `
      const { document } = m.parseHTML('<html><body><p id=a>One</p></body></html>')
      document.querySelector('#a').append(document.createElement('hr'))
      return document.body.innerHTML`,
    'turndown@7.2.5': `return new m().turndown('<h1>Title</h1><ul><li><a href="/x">a <b>b</b></a></li></ul>')`,
    'marked@18.4.5': `return m.parse('# Title\\n\\n- *a* [b](/c)\\n\\n| d |\\n|--|\\n| e |')`,
    'markdown-it@15.2.2': `return m({ linkify: true, typographer: true }).render('# "Title"\\n\\n1. example.com -- **b**')`,
    'highlight.js@11.13.0': `return m.highlight('def f(a): return "b"  # c', { language: 'python' }).value`,
  }),
  ...ofKind('Templates', {
    'handlebars@4.7.10': `
      m.registerHelper('upper', (text) => text.toUpperCase())
      return m.compile('{{#each a}}{{@index}}={{upper this}} {{/each}}')({ a: ['<b>', 'c'] })`,
    'ejs@7.0.2': `return m.render('<% for (const b of a) { %><%= b %>;<% } %>', { a: ['<', 2] })`,
    'mustache@4.2.0': `return m.render('{{#a}}{{b}},{{/a}}{{^c}}none{{/c}}', { a: [{ b: '&' }, { b: 2 }] })`,
  }),
  ...ofKind('Compilers and formatters', {
    'prettier@3.10.3': `return m.format('const a:number[]=[1,2].map(b=>{return b*2})', { parser: 'typescript' })`,
    'typescript@5.9.3': `
      const names = []
      const visit = (node) => { if (m.isIdentifier(node)) names.push(node.text); m.forEachChild(node, visit) }
      visit(m.createSourceFile('a.ts', 'function f(a: B) { return a.c }', m.ScriptTarget.Latest))
      return [names, m.transpileModule('enum A { B }', { compilerOptions: { target: 'es2020' } }).outputText]`,
    'sql-formatter@15.10.0': `return m.format('select a, count(*) from b where c in (1,2) group by a')`,
    'esbuild@0.28.2': `return (await m.transform('const a: number = 1 + 2; f(a)', { loader: 'ts', minify: true })).code`,
  }),
  ...ofKind('Utilities', {
    'lodash@4.18.1': `
      return [m.groupBy([1.2, 2.1, 1.8], Math.floor), m.merge({ a: [1] }, { a: [, 2] }), m.kebabCase('ÀbcDef'),
        m.template('<%= a %>!')({ a: 1 }), m.cloneDeep(new Map([[1, new Date(0)]]))]`,
    'ramda@0.32.0': `return m.pipe(m.filter((n) => n % 2), m.map(m.multiply(3)), m.splitEvery(2))(m.range(0, 9))`,
    'immer@11.2.26': `return m.produce({ a: [1], b: {} }, (draft) => { draft.a.push(2); delete draft.b })`,
    'rxjs@7.8.2': `return m.lastValueFrom(m.interval(1).pipe(m.take(4), m.scan((a, b) => a + b), m.toArray()))`,
    'decimal.js@10.6.0': `return [new m(2).sqrt().toString(), m.add(0.1, 0.2).toFixed(20), m.exp(1).toPrecision(15)]`,
    'uuid@14.0.3': `return [m.v5('example.com', m.v5.DNS), m.version(m.v4()), m.validate(m.v7())]`,
    'diff@10.0.1': `return m.createPatch('a.txt', 'a\\nb\\nc\\n', 'a\\nB\\nc\\nd\\n')`,
    'jsonwebtoken@9.0.3': `
      const token = m.sign({ a: 1 }, 'secret', { noTimestamp: true })
      return [token, m.verify(token, 'secret')]`,
  }),
  ...ofKind('Command lines and files', {
    'chalk@6.0.1': `return new all.Chalk({ level: 3 }).bold.hex('#ff8800')('text')`,
    'commander@15.1.0': `
      const command = new m.Command('tool').option('-n, --count <n>', 'how many', Number).argument('<file>')
      return [command.parse(['-n', '2', 'a'], { from: 'user' }).opts(), command.args, command.helpInformation()]`,
    'fast-glob@3.3.3': `
      fs.mkdirSync('a/b', { recursive: true })
      for (const name of ['a/x.js', 'a/b/y.ts', 'a/b/z.md']) fs.writeFileSync(name, '')
      return [(await m('a/**/*.{js,ts}')).sort(), m.sync('**/*.md')]`,
    'fs-extra@11.4.1': `
      await m.outputJson('a/b/c.json', { d: 1 })
      await m.copy('a', 'e')
      m.removeSync('a')
      return [await m.readJson('e/b/c.json'), await m.pathExists('a')]`,
  }),
  ...ofKind('Loaders and settings', {
    'jiti@2.7.0': `
      fs.writeFileSync('a.ts', 'export const a: number = 1')
      return (await all.createJiti(process.cwd() + '/main.js', { fsCache: false }).import('./a.ts')).a`,
    'resolve-from@5.0.0': `
      fs.writeFileSync('a.js', '')
      return m('.', './a').slice(-4)`,
    'cosmiconfig@10.0.1': `
      fs.writeFileSync('tool.config.cjs', 'module.exports = { a: 1 }')
      return (await all.cosmiconfig('tool').search()).config`,
    'dotenv@18.0.10': `
      fs.writeFileSync('.env', 'A=1\\nB="x y"')
      m.config({ quiet: true })
      return [process.env.A, process.env.B]`,
  }),
  ...ofKind('Processes and logs', {
    'execa@10.2.1': `
      const failed = await all.execa('sh', ['-c', 'cat >&2; exit 3'], { input: 'no' }).catch((error) => error)
      return [failed.exitCode, failed.stderr, (await all.execa('echo', ['a']).pipe('tr', ['a', 'b'])).stdout]`,
    'pino@10.4.0': `
      const log = m({ base: null, timestamp: false }, m.destination({ dest: 1, sync: true }))
      log.child({ a: 1 }).info({ b: 2 }, 'hello %s', 'you')`,
    'write-file-atomic@8.0.0': `
      for (const text of ['first', 'second']) await m('a', text)
      return [fs.readdirSync('.').filter((name) => name[0] === 'a'), fs.readFileSync('a', 'utf8')]`,
  }),
  ...ofKind('Network', {
    'openai@7.83.0': `
      const fetch = async (_url, { body }) => Response.json({ sent: JSON.parse(body) })
      const client = new all.OpenAI({ apiKey: 'none', baseURL: 'http://127.0.0.1', fetch })
      return client.chat.completions.create({ model: 'any', messages: [] })`,
    'express@5.3.0': `
      const app = m().use(m.json()).post('/:id', (request, response) => response.json([request.params, request.body]))
      const server = app.listen(0, '127.0.0.1')
      await once(server, 'listening')
      const response = await fetch('http://127.0.0.1:' + server.address().port + '/7',
        { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"a":1}' })
      const answer = [response.status, response.headers.get('etag'), await response.text()]
      server.close().closeAllConnections()
      return answer`,
    'axios@1.23.0': `
      const server = (await import('node:http')).createServer((request, response) => request.pipe(response))
      await once(server.listen(0, '127.0.0.1'), 'listening')
      const { status, data } = await m.post('http://127.0.0.1:' + server.address().port, { a: 1 }, { proxy: false })
      server.close().closeAllConnections()
      return [status, data]`,
    'ws@8.23.4': `
      const server = new all.WebSocketServer({ port: 0, host: '127.0.0.1' })
      server.on('connection', (socket) => socket.on('message', (data) => socket.send('got ' + data)))
      await once(server, 'listening')
      const client = new m('ws://127.0.0.1:' + server.address().port)
      await once(client, 'open')
      client.send('this')
      const [answer] = await once(client, 'message')
      client.close()
      server.close()
      return String(answer)`,
  }),
  ...ofKind('Native addons', {
    'sharp@0.35.6': `
      const png = await m({ create: { width: 8, height: 4, channels: 3, background: 'red' } }).png().toBuffer()
      return m(png).resize(2).raw().toBuffer({ resolveWithObject: true })`,
    '@node-rs/crc32@1.10.8': `return [m.crc32('text'), m.crc32c(Buffer.from('bytes'), 7)]`,
  }),
]
