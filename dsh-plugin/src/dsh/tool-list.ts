// What a cell sees on `tools`. An unchanged list stays the same array, so it is serialised only once.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-tools'
import type { Tool } from '../cellar/protocol.ts'
import { EDIT_TOOL_IN_CELL } from '../edits.ts'

export function toolLister(ctx: Context): (agent: Agent, names: string[]) => readonly Tool[] {
  let lists = new WeakMap<Agent, { key: string; tools: Tool[] }>()
  ctx.on('tools/change', () => {
    lists = new WeakMap()
  })
  const describe = (agent: Agent, name: string): Tool => {
    const tool = ctx.tools.get(name, agent)
    return {
      name,
      description: tool?.description,
      parameters: tool?.parameters,
      returns: tool?.output.schema,
    }
  }
  return (agent, names) => {
    const key = names.join('\n')
    let list = lists.get(agent)
    if (list?.key !== key) {
      const hosts = names.filter((name) => name !== EDIT_TOOL_IN_CELL.name)
      list = { key, tools: [...hosts.map((name) => describe(agent, name)), EDIT_TOOL_IN_CELL] }
      lists.set(agent, list)
    }
    return list.tools
  }
}
