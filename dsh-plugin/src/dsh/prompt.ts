// Puts the plugin's wording where DSH describes `run_code` as a function body that runs once.
import type { Context } from '@deepseek-ai/cordis'
import type { ToolSchema } from '@deepseek-ai/dsh-llm'
import type { AssembledSection } from '@deepseek-ai/dsh-system-prompt'
import type { Wording } from '../prompt.ts'
import { RUN_CODE } from '../repair.ts'

const SDK_SECTION = 'tools:sdk'
const STOCK_OPENING = /^`run_code` takes .*$/m

export function rewordPrompt(ctx: Context, wording: Wording): void {
  ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
    const assembly = await next()
    if (!assembly.tools.some(({ name }) => name === RUN_CODE)) return assembly
    return {
      ...assembly,
      tools: assembly.tools.map((tool) => (tool.name === RUN_CODE ? rewordTool(tool, wording) : tool)),
      sections: assembly.sections.map((section) =>
        section.name === SDK_SECTION ? rewordSection(section, wording) : section,
      ),
    }
  })
}

function rewordTool(tool: ToolSchema, wording: Wording): ToolSchema {
  const properties = tool.parameters.properties as Record<string, object> | undefined
  const code = { ...properties?.code, description: wording.code }
  return {
    ...tool,
    description: wording.tool,
    parameters: { ...tool.parameters, properties: { ...properties, code } },
  }
}

function rewordSection(section: AssembledSection, { guide }: Wording): AssembledSection {
  const text = STOCK_OPENING.test(section.text)
    ? section.text.replace(STOCK_OPENING, () => `${guide}\n\nInside a cell:`)
    : `${guide}\n\n${section.text}`
  return { ...section, text }
}
