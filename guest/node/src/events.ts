import { defineLazy } from './internal/define'
import { invalidType } from './internal/errors'
import { addAbortListener, isEmitter, on, once, type Source } from './internal/events/waiting'
import { validateNumber } from './internal/validate'

import EventEmitter = require('./internal/events/emitter')

function targetState(target: unknown, name: string) {
  const { stateOf } = require('./internal/web/event-target') as typeof import('./internal/web/event-target')
  const state = stateOf(target)
  if (!state) throw invalidType(name, 'an instance of EventEmitter or EventTarget', target)
  return state
}

defineLazy(
  EventEmitter,
  'EventEmitterAsyncResource',
  () => require('./internal/events/async-resource').EventEmitterAsyncResource,
)

export = Object.assign(EventEmitter, {
  addAbortListener,
  once,
  on,

  getEventListeners(source: Source, name: string) {
    if (isEmitter(source)) return source.listeners(name)
    return (targetState(source, 'emitter').listeners.get(name) ?? []).map(({ callback }) => callback)
  },

  getMaxListeners(source: Source) {
    if (isEmitter(source)) return source.getMaxListeners()
    return targetState(source, 'emitter').maxListeners ?? EventEmitter.defaultMaxListeners
  },

  setMaxListeners(count = EventEmitter.defaultMaxListeners, ...sources: Source[]) {
    validateNumber(count, 'setMaxListeners', 0)
    if (sources.length === 0) EventEmitter.defaultMaxListeners = count
    for (const source of sources) {
      if (isEmitter(source)) source.setMaxListeners(count)
      else targetState(source, 'eventTargets').maxListeners = count
    }
  },

  listenerCount(source: Source, name: string) {
    if (typeof Object(source).listenerCount === 'function') return Object(source).listenerCount(name)
    return targetState(source, 'emitter').listeners.get(name)?.length ?? 0
  },
})
