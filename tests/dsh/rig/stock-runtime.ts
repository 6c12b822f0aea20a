// DSH's own runtime as a library, for the benchmarks. It lives here because DSH is installed here.
import { Context } from '@deepseek-ai/cordis'
import type { CodeBindingFunction } from '@deepseek-ai/dsh-code-runtime'
import WorkerThreadRuntime from '@deepseek-ai/dsh-code-runtime-worker-thread'

export async function startStockRuntime(functions: Record<string, CodeBindingFunction> = {}) {
  const ctx = new Context()
  const fiber = await ctx.plugin(WorkerThreadRuntime, {})
  const errorClass = { name: 'ToolCallError', memberNameProperty: 'toolName' }
  const bindings = [{ global: 'tools', functions, errorClass }]
  return {
    async run(program: string): Promise<unknown> {
      const { value, error } = await ctx.codeRuntime.run({ program, bindings })
      if (error) throw new Error(`the stock runtime failed: ${error.message}`)
      return value
    },
    [Symbol.asyncDispose]: () => fiber.dispose(),
  }
}
