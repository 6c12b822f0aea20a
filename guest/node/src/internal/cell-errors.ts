// The errors of the globals that Cellar gives to cells.

import { defineHidden } from './define'

export class ToolCallError extends Error {
  readonly toolName: string

  constructor(message: string, toolName: string) {
    super(message)
    this.toolName = toolName
  }
}

class OperationError extends Error {
  readonly operation: string

  constructor(message: string, operation: string) {
    super(message)
    this.operation = operation
  }
}

export class CapabilityExplorationError extends OperationError {}

export class CodeExecutionError extends OperationError {}

for (const { prototype, name } of [ToolCallError, CapabilityExplorationError, CodeExecutionError])
  defineHidden(prototype, 'name', name)
