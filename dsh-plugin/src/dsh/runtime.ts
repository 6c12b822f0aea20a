// Diverts `run_code` from DSH's own runtime.
//
// That runtime stays mounted, with its settings: newer DSH runs workflows on it, and it is what is left
// when Cellar is unavailable. Only its `run` method is wrapped, until the plugin is unloaded.
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { CodeRunRequest, CodeRunResult } from '@deepseek-ai/dsh-code-runtime'
import type { SandboxExecutionPolicy } from '@deepseek-ai/dsh-sandbox'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import type {} from '@deepseek-ai/dsh-tools'
import { RUN_CODE } from '../repair.ts'
import type { Cell } from '../repls.ts'
import { ownerOf } from './agents.ts'

/** The service was renamed in DSH 0.1.6. */
const RUNTIME_SERVICES = ['codeRuntime', 'ptcRuntime']

/** `ptcRuntime` resolves these for each run, after any escalation that the user approved. */
interface RunRequest extends CodeRunRequest {
  timeoutMs?: number | null
  sandboxPolicy?: SandboxExecutionPolicy
}

interface Runtime {
  run(request: RunRequest): Promise<CodeRunResult>
}

interface Call {
  agent: Agent
  callId: string
  code: unknown
}

export type CellHandler = (cell: Cell, runOnStock: () => Promise<CodeRunResult>) => Promise<CodeRunResult>

export function divertRunCode(ctx: Context, handle: CellHandler): void {
  // A run request names no agent, so the tool call is carried to it in the async context.
  const currentCall = new AsyncLocalStorage<Call>()
  ctx.on('tools/execute', ({ name, agent, callId, arguments: args }, next) => {
    if (name !== RUN_CODE || !agent) return next()
    return currentCall.run({ agent, callId, code: (args as { code?: unknown } | null)?.code }, next)
  })

  for (const service of RUNTIME_SERVICES) {
    ctx.inject([service], (scope) => {
      const runtime: Runtime = scope.get(service)
      scope.effect(() =>
        wrapRun(runtime, (request, runOnStock) => {
          const call = currentCall.getStore()
          // A workflow that a cell started is in that cell's context, but has a program of its own.
          if (call?.code !== request.program) return runOnStock()
          return handle(cellOf(ctx, call, request), runOnStock)
        }),
      )
    })
  }
}

/** Returns the function that removes the wrapper. */
function wrapRun(
  runtime: Runtime,
  wrapper: (request: RunRequest, runOnStock: () => Promise<CodeRunResult>) => Promise<CodeRunResult>,
): () => void {
  const own = Object.getOwnPropertyDescriptor(runtime, 'run')
  const stockRun = runtime.run
  Object.defineProperty(runtime, 'run', {
    configurable: true,
    writable: true,
    value(this: Runtime, request: RunRequest) {
      return wrapper(request, () => stockRun.call(this, request))
    },
  })
  return () => {
    if (own) Object.defineProperty(runtime, 'run', own)
    else Reflect.deleteProperty(runtime, 'run')
  }
}

function cellOf(ctx: Context, { agent, callId }: Call, request: RunRequest): Cell {
  const { session } = agent
  const policy = request.sandboxPolicy ?? ctx.get('sandboxPolicy')?.resolve({ session })
  const functions = request.bindings.find(({ global }) => global === 'tools')?.functions ?? {}
  const tools = ctx.tools
    .schemas(agent)
    .filter(({ name }) => Object.hasOwn(functions, name))
    .map(({ name, description, parameters }) => ({ name, description, parameters }))
  // The server's output arrives in the context of whichever call started it, not of this one.
  const inThisCall = AsyncLocalStorage.snapshot()
  return {
    owner: ownerOf(agent),
    params: {
      code: request.program,
      label: callId,
      // Cellar's `cwd` is also what `workspace-write` opens, so it has to be the policy's root.
      cwd: policy?.workspaceRoot ?? session.header.cwd,
      access: policy?.mode,
      timeoutMs: request.timeoutMs ? Math.ceil(request.timeoutMs) : undefined,
      tools,
    },
    signal: request.signal,
    callTool(name, args) {
      const tool = Object.hasOwn(functions, name) && functions[name]
      if (!tool) throw new Error(`there is no tool named ${name}`)
      return inThisCall(tool, args)
    },
  }
}
