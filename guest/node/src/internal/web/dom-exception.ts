import { cloneMethod, defineHidden } from '../define'
import { defineConstants, defineInterface } from './interface'

/** The legacy codes count from 1. Some have a constant but no name. */
const legacyCodes = [
  ['INDEX_SIZE_ERR', 'IndexSizeError'],
  ['DOMSTRING_SIZE_ERR'],
  ['HIERARCHY_REQUEST_ERR', 'HierarchyRequestError'],
  ['WRONG_DOCUMENT_ERR', 'WrongDocumentError'],
  ['INVALID_CHARACTER_ERR', 'InvalidCharacterError'],
  ['NO_DATA_ALLOWED_ERR'],
  ['NO_MODIFICATION_ALLOWED_ERR', 'NoModificationAllowedError'],
  ['NOT_FOUND_ERR', 'NotFoundError'],
  ['NOT_SUPPORTED_ERR', 'NotSupportedError'],
  ['INUSE_ATTRIBUTE_ERR', 'InUseAttributeError'],
  ['INVALID_STATE_ERR', 'InvalidStateError'],
  ['SYNTAX_ERR', 'SyntaxError'],
  ['INVALID_MODIFICATION_ERR', 'InvalidModificationError'],
  ['NAMESPACE_ERR', 'NamespaceError'],
  ['INVALID_ACCESS_ERR', 'InvalidAccessError'],
  ['VALIDATION_ERR'],
  ['TYPE_MISMATCH_ERR', 'TypeMismatchError'],
  ['SECURITY_ERR', 'SecurityError'],
  ['NETWORK_ERR', 'NetworkError'],
  ['ABORT_ERR', 'AbortError'],
  ['URL_MISMATCH_ERR', 'URLMismatchError'],
  ['QUOTA_EXCEEDED_ERR', 'QuotaExceededError'],
  ['TIMEOUT_ERR', 'TimeoutError'],
  ['INVALID_NODE_TYPE_ERR', 'InvalidNodeTypeError'],
  ['DATA_CLONE_ERR', 'DataCloneError'],
]

export class DOMException extends Error {
  readonly #name: string
  readonly #message: string

  constructor(message: unknown = '', options: unknown = 'Error') {
    super()
    const details: { name?: unknown; cause?: unknown } =
      typeof options === 'object' && options ? options : { name: options }
    this.#name = `${details.name}`
    this.#message = `${message}`
    if ('cause' in details) defineHidden(this, 'cause', details.cause)
    Error.captureStackTrace(this, new.target)
  }

  // `super()` may read these two for its stack, before the fields exist.
  override get name(): string {
    return #name in this ? this.#name : 'Error'
  }

  override get message(): string {
    return #message in this ? this.#message : ''
  }

  [cloneMethod](): DOMException | undefined {
    if (!(#name in this)) return undefined
    return Object.assign(new DOMException(this.#message, this.#name), { stack: this.stack })
  }

  get code(): number {
    return legacyCodes.findIndex(([, name]) => name === this.#name) + 1
  }
}

defineInterface(DOMException)
defineConstants(
  DOMException,
  Object.fromEntries(legacyCodes.map(([constant], index) => [constant, index + 1])),
)
