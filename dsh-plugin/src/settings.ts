// The plugin's settings: their defaults and ranges, and what they become in a `run` request.
import type { RunOptions } from './cellar/protocol.ts'

export const DEFAULTS = {
  enabled: true,
  bindingUpdates: 'stateful' as 'stateful' | 'protected',
  autoDescribeRunCode: true,
  canonicalizeToolCalls: true,
  durableReplay: true,
  tipsEnabled: true,
  tipCooldownMessages: 3,
  tipEscalationFailures: 2,
  editorEnabled: true,
  userBindingsEnabled: true,
  cordisToolsEnabled: false,
  enhancedToolView: true,
  replViewEnabled: true,
  bindingAuthorButtonVisible: true,
  toolHoverPreviewEnabled: true,
  computeMs: 60_000,
  maxWallMs: 600_000,
  maxMemoryMb: 1024,
  maxNestedRunCodeDepth: 8,
  maxOutputBytes: 64 * 2 ** 20,
  maxValueNodes: 100_000,
  maxValueEdges: 1_000_000,
  maxValueArrayLength: 1_000_000,
  maxValueBigIntDigits: 100_000,
}

export type Settings = Readonly<typeof DEFAULTS>

export const BINDING_UPDATES = ['stateful', 'protected'] as const

const LOWER_MAXIMA: Record<string, number> = {
  maxWallMs: 2 ** 31 - 1,
  maxMemoryMb: 4096,
  maxNestedRunCodeDepth: 2 ** 32 - 1,
}

export function maximumOf(key: string): number {
  return LOWER_MAXIMA[key] ?? Number.MAX_SAFE_INTEGER
}

export const MAXIMA = Object.fromEntries(
  Object.entries(DEFAULTS).flatMap(([key, value]) =>
    typeof value === 'number' ? [[key, maximumOf(key)]] : [],
  ),
)

export function offersEditor({ enabled, editorEnabled }: Settings): boolean {
  return enabled && editorEnabled
}

export function offersGlobals({ enabled, userBindingsEnabled }: Settings): boolean {
  return enabled && userBindingsEnabled
}

/** Splits saved values into those that can be used, and a sentence about each of the others. */
export function checkSettings(saved: object): { valid: Partial<Settings>; problems: string[] } {
  const valid: Record<string, unknown> = {}
  const problems: string[] = []
  for (const [key, value] of Object.entries(saved)) {
    const problem = problemWith(key, value)
    if (problem) problems.push(`${key} ${problem}`)
    else valid[key] = value
  }
  return { valid, problems }
}

function problemWith(key: string, value: unknown): string | undefined {
  if (!Object.hasOwn(DEFAULTS, key)) return 'is not a setting'
  const must = (holds: boolean, be: string) =>
    holds ? undefined : `must be ${be}, not ${JSON.stringify(value)}`
  switch (typeof DEFAULTS[key as keyof Settings]) {
    case 'boolean':
      return must(typeof value === 'boolean', 'true or false')
    case 'string':
      return must(BINDING_UPDATES.includes(value as never), BINDING_UPDATES.join(' or '))
    default: {
      const isInRange = Number.isInteger(value) && Number(value) >= 1 && Number(value) <= maximumOf(key)
      return must(isInRange, `an integer from 1 to ${maximumOf(key)}`)
    }
  }
}

/** `hostTimeoutMs` is a limit that DSH set for this one run. */
export function runOptions(settings: Settings, hostTimeoutMs = Infinity): RunOptions {
  return {
    bindingUpdates: settings.bindingUpdates,
    store: settings.durableReplay,
    timeoutMs: Math.min(settings.maxWallMs, hostTimeoutMs),
    computeMs: settings.computeMs,
    maxMemoryMb: settings.maxMemoryMb,
    maxNestedRunCodeDepth: settings.maxNestedRunCodeDepth,
    maxOutputBytes: settings.maxOutputBytes,
    maxValueNodes: settings.maxValueNodes,
    maxValueEdges: settings.maxValueEdges,
    maxValueArrayLength: settings.maxValueArrayLength,
    maxValueBigIntDigits: settings.maxValueBigIntDigits,
  }
}
