import { illegalConstructor } from '../errors'
import { defineInterface } from './interface'

import os = require('../../os')
import process = require('../../process')

export class Navigator {
  constructor() {
    throw illegalConstructor()
  }

  get hardwareConcurrency(): number {
    return os.availableParallelism()
  }

  get language(): string {
    return new Intl.Collator().resolvedOptions().locale
  }

  get languages(): readonly string[] {
    return Object.freeze([this.language])
  }

  get userAgent(): string {
    return `Node.js/${Number.parseInt(process.versions.node, 10)}`
  }

  /** What browsers say, whatever the processor. */
  get platform(): string {
    const [system, processor] = [os.platform(), os.arch()]
    if (system === 'darwin') return 'MacIntel'
    if (system === 'win32') return 'Win32'
    return `${system[0].toUpperCase()}${system.slice(1)} ${processor === 'x64' ? 'x86_64' : processor}`
  }
}

defineInterface(Navigator)

export const navigator: Navigator = Object.create(Navigator.prototype)
