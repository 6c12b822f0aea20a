// Puts the plugin's wording where DSH describes `run_code` as a function body that runs once.
import type { Context } from '@deepseek-ai/cordis'
import type { ToolSchema } from '@deepseek-ai/dsh-llm'
import type { AssembledSection, PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import { EDIT_TOOL } from '../edits.ts'
import { guideFor, WORDING } from '../prompt.ts'
import { RUN_CODE } from '../repair.ts'
import type { Settings } from '../settings.ts'
import { offersRunCode } from './offers.ts'

const SDK_SECTION = 'tools:sdk'
const ONLY_RUN_CODE_SECTION = /^tools:(code|ptc)-only$/
const STOCK_OPENING = /^`run_code` takes .*? what the program does\. ?/m
const STOCK_OUTPUT_RULE = /^- (Emit results|Only values emitted).*?(?=A successful tool result|$)/m
/** From DSH 0.1.6, `run_code`'s description ends with the rules for wider access, which still hold. */
const ESCALATION_RULES = / A sandbox escalation .*$/s

export function rewordPrompt(ctx: Context, settings: () => Settings): void {
  ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
    const assembly = await next()
    return settings().enabled && offersRunCode(assembly.tools) ? reworded(assembly, settings()) : assembly
  })
}

function reworded(assembly: PromptAssembly, settings: Settings): PromptAssembly {
  return {
    ...assembly,
    tools: assembly.tools
      .filter(({ name }) => name !== EDIT_TOOL.name)
      .flatMap((tool) => (tool.name === RUN_CODE ? [rewordTool(tool), structuredClone(EDIT_TOOL)] : [tool])),
    sections: assembly.sections.map((section) => ({ ...section, text: rewordSection(section, settings) })),
  }
}

function rewordTool(tool: ToolSchema): ToolSchema {
  const properties = tool.parameters.properties as Record<string, object> | undefined
  const code = { ...properties?.code, description: WORDING.code }
  return {
    ...tool,
    description: WORDING.tool + (ESCALATION_RULES.exec(tool.description)?.[0] ?? ''),
    parameters: { ...tool.parameters, properties: { ...properties, code } },
  }
}

function rewordSection({ name, text }: AssembledSection, settings: Settings): string {
  if (ONLY_RUN_CODE_SECTION.test(name)) {
    return text.replace(
      '`run_code` is the only tool',
      `\`run_code\` and \`${EDIT_TOOL.name}\` are the only tools`,
    )
  }
  if (name !== SDK_SECTION) return text
  const guide = `${guideFor(settings)}\n\n`
  const [instructions = ''] = text.split('```ts', 1)
  const rules = instructions
    .replace(STOCK_OUTPUT_RULE, `- ${WORDING.output} `)
    // The newest DSH prints with a function of its own runtime.
    .replaceAll(/(?<![.\w])inspect\(/g, 'console.log(')
  const opened = STOCK_OPENING.test(rules) ? rules.replace(STOCK_OPENING, () => guide) : guide + rules
  return opened + text.slice(instructions.length)
}
