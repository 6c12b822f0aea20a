// Scan: what the plugins of a real profile bring.
import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { REFERENCE_SERVER } from '../mcp/connect.ts'
import { webSuite } from './rig/suite.ts'

const { home, web } = await webSuite()

const SECRET = 'a-credential'

const ROWS = [
  { id: 'weather', name: 'weather-plugin' },
  {
    id: 'reference',
    name: '@deepseek-ai/dsh-mcp-client',
    config: { transport: 'stdio', serverName: 'reference', ...REFERENCE_SERVER, env: { TOKEN: SECRET } },
  },
]

const FILES = {
  'package.json': JSON.stringify({
    name: 'weather-plugin',
    version: '1.0.0',
    type: 'module',
    main: 'index.js',
    dsh: { bundle: { patch: './cordis.patch.yml' } },
  }),
  'cordis.patch.yml': JSON.stringify([{ insert: ROWS }]),
  'index.js': String.raw`export const inject = ['tools']
    export const apply = (ctx) => void ctx.tools.register({
      name: 'forecast', description: '\u5929\u6c14 for a city', parameters: { type: 'object' },
      execute: async () => ctx.tools.get('bash').name,
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
    })`,
  'skills/rain/SKILL.md': '\uFEFF---\r\nname: rain-check\r\ndescription: "<script>{{x}}"\r\n---\r\nLook up.',
  'skills/bare/SKILL.md': 'No front matter.',
  'mcp.json': JSON.stringify({
    mcpServers: { far: { url: `https://me:${SECRET}@mcp.test/${SECRET}?k=${SECRET}` } },
  }),
  'broken/mcp.json': '{',
}

test('lists skills, MCP servers and tools by plugin, without credentials, past a broken file', async () => {
  const folder = join(home.root, 'weather-plugin')
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  await web.stop()
  await home.addPlugin(`file:${folder}`)
  await web.start()
  await (await web.newSession()).play()

  const scan = await web.op('plugins.scan', {})
  const [cellar, weather, ...others] = scan.plugins
  assert.deepEqual(
    [cellar?.name, cellar?.toolGroups, others],
    ['dsh-cellar', [{ name: 'cellar', tools: ['toolbox'] }], []],
  )
  assert.deepEqual(weather?.skills, [
    { name: 'bare', description: '' },
    { name: 'rain-check', description: '<script>{{x}}' },
  ])
  assert.deepEqual(weather.mcpServers, [
    { name: 'reference', transport: 'stdio', target: process.execPath },
    { name: 'far', transport: 'streamable-http', target: 'https://mcp.test' },
  ])
  const [own, bridged] = weather.toolGroups
  assert.deepEqual(own, { name: 'weather', tools: ['forecast'] })
  assert.ok(bridged?.tools.includes('mcp__reference__echo'))
  assert.match(scan.problems.join('\n'), /^[^\n]*broken.mcp\.json: [^\n]*$/)
  assert.ok(!JSON.stringify(scan).includes(SECRET))
})
