import { validateString } from '../validate'

import asyncHooks = require('../../async_hooks')
import EventEmitter = require('./emitter')

/** An emitter whose listeners run with the stores that were present when it was made. */
export class EventEmitterAsyncResource extends EventEmitter {
  readonly #resource: InstanceType<typeof asyncHooks.AsyncResource>

  constructor(given?: string | { name?: string; captureRejections?: boolean; triggerAsyncId?: number }) {
    const options = typeof given === 'string' ? { name: given } : given
    if (new.target === EventEmitterAsyncResource) validateString(options?.name, 'options.name')
    super(options)
    const resource = new asyncHooks.AsyncResource(options?.name || new.target.name, options)
    this.#resource = Object.assign(resource, { eventEmitter: this })
  }

  override emit(name: string | symbol, ...args: unknown[]): boolean {
    return this.#resource.runInAsyncScope(() => super.emit(name, ...args)) as boolean
  }

  emitDestroy(): void {
    this.#resource.emitDestroy()
  }

  get asyncId(): number {
    return this.#resource.asyncId()
  }

  get triggerAsyncId(): number {
    return this.#resource.triggerAsyncId()
  }

  get asyncResource(): object {
    return this.#resource
  }
}
