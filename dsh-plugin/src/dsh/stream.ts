// Repairs tool calls in the model's reply, before DSH records them.
import type { FinishReason, StreamChunk } from '@deepseek-ai/dsh-llm'
import type { Mark } from '../api.ts'
import { parseObject } from '../json.ts'
import { repairCall, type Toolset } from '../repair.ts'

export async function* repairStream(
  chunks: AsyncIterable<StreamChunk>,
  tools: Toolset,
  mark: (callId: string, mark: Mark) => void,
): AsyncIterable<StreamChunk> {
  let sawMalformedCall = false
  for await (const chunk of chunks) {
    if (chunk.type === 'block-end' && chunk.block.type === 'tool-call') {
      const { block } = chunk
      const isMalformed = !parseObject(block.arguments)
      const repair = repairCall(block, tools)
      sawMalformedCall ||= isMalformed
      if (repair && isMalformed && block.arguments) mark(block.id, 'repaired')
      if (repair && repair.name !== block.name) mark(block.id, 'converted')
      yield { ...chunk, block: { ...block, ...repair } }
    } else if (chunk.type === 'finish' && sawMalformedCall && blamesToolJson(chunk.reason)) {
      // The call now either runs or gets a validation error, and the model can go on from both.
      yield { type: 'finish', reason: { kind: 'tool-calls' } }
    } else {
      yield chunk
    }
  }
}

/** From DSH 0.1.6 the default provider ends the turn this way, after a reply that is otherwise whole. */
function blamesToolJson(reason: FinishReason): boolean {
  return (
    reason.kind === 'error' &&
    reason.failure.code === 'MALFORMED_RESPONSE' &&
    reason.failure.message.includes('tool input is invalid JSON')
  )
}
