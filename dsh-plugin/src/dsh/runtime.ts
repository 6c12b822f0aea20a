// Diverts `run_code` from DSH's own runtime.
//
// That runtime stays mounted, with its settings: newer DSH runs workflows on it, and it is what is left
// when Cellar is unavailable. Only its `run` method is wrapped, until the plugin is unloaded.
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { CodeRunRequest } from '@deepseek-ai/dsh-code-runtime'
import type { SandboxExecutionPolicy } from '@deepseek-ai/dsh-sandbox'
import type {} from '@deepseek-ai/dsh-tools'
import { nestsDeeperThan } from '../json.ts'
import { RUN_CODE } from '../repair.ts'
import type { Repls } from '../repls.ts'
import type { Settings } from '../settings.ts'
import { ownerOf } from './agents.ts'
import { identityOf } from './log.ts'
import { placeOf } from './place.ts'
import { imageIn, type Output, type RunResult, resultOf, withNote } from './run-result.ts'
import { toolLister } from './tool-list.ts'

/** The service was renamed in DSH 0.1.6. */
const RUNTIME_SERVICES = ['codeRuntime', 'ptcRuntime']
/** DSH copies what it logs by recursion. If that fails, its log has a gap and the session cannot go on. */
const MAX_ARGUMENT_NESTING = 500

/** `ptcRuntime` resolves these for each run, after any escalation that the user approved. */
interface RunRequest extends CodeRunRequest {
  cwd?: string
  timeoutMs?: number | null
  sandboxPolicy?: SandboxExecutionPolicy
  discardCompletion?: boolean
}

interface Runtime {
  run(request: RunRequest): Promise<RunResult>
}

interface Call {
  agent: Agent
  callId: string
  code: unknown
}

export function divertRunCode(ctx: Context, repls: Repls, settings: () => Settings): void {
  const listTools = toolLister(ctx)
  interceptRunCode(ctx, async ({ agent, callId }, request, runOnStock) => {
    if (!settings().enabled) return runOnStock()
    const functions = request.bindings.find(({ global }) => global === 'tools')?.functions ?? {}
    const images: Output[] = []
    // The server's output arrives in the context of whichever call started it, not of this one.
    const inThisCall = AsyncLocalStorage.snapshot()
    const repl = repls.of(ownerOf(agent))
    const outcome = await repl.run({
      callId,
      params: {
        code: request.program,
        ...identityOf(agent.session, callId),
        ...placeOf(ctx, agent.session, request),
        timeoutMs: request.timeoutMs ? Math.ceil(request.timeoutMs) : undefined,
        tools: listTools(agent, Object.keys(functions)),
      },
      signal: request.signal,
      async callTool(name, args) {
        const tool = Object.hasOwn(functions, name) && functions[name]
        if (!tool) throw new Error(`there is no tool named ${name}`)
        if (nestsDeeperThan(MAX_ARGUMENT_NESTING, args)) {
          throw new Error(`the argument is nested over ${MAX_ARGUMENT_NESTING} deep, which DSH cannot log`)
        }
        const value = await inThisCall(tool, args)
        const image = imageIn(value)
        if (image) images.push(image)
        return value
      },
    })
    // Wider access that the user granted for this run must not live on in its timers and children.
    const standing = request.sandboxPolicy && placeOf(ctx, agent.session).access
    if (standing && standing !== request.sandboxPolicy?.mode) repl.restrict(standing)
    return resultOf(outcome, request.discardCompletion ?? false, images)
  })
}

/** Leaves `run_code` to DSH's runtime, and puts a note first in each agent's first output. */
export function noteOnceInRunCode(ctx: Context, note: string): void {
  const told = new WeakSet<Agent>()
  interceptRunCode(ctx, async ({ agent }, _request, runOnStock) => {
    if (told.has(agent)) return runOnStock()
    told.add(agent)
    return withNote(await runOnStock(), note)
  })
}

function interceptRunCode(
  ctx: Context,
  run: (call: Call, request: RunRequest, runOnStock: () => Promise<RunResult>) => Promise<RunResult>,
): void {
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
          return call?.code === request.program ? run(call, request, runOnStock) : runOnStock()
        }),
      )
    })
  }
}

/** Returns the function that removes the wrapper. */
function wrapRun(
  runtime: Runtime,
  wrapper: (request: RunRequest, runOnStock: () => Promise<RunResult>) => Promise<RunResult>,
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
