// The blocking calls whose async forms need nothing more than later.ts gives them.

import { opendirSync } from './dir'
import * as entries from './entries'
import { mkdirSync, mkdtempSync, rmdirSync, rmSync } from './folders'
import { copyFileSync, truncateSync } from './whole-files'

export const pathOperations = {
  access: entries.accessSync,
  chmod: entries.chmodSync,
  copyFile: copyFileSync,
  link: entries.linkSync,
  lstat: entries.lstatSync,
  lutimes: entries.lutimesSync,
  mkdir: mkdirSync,
  mkdtemp: mkdtempSync,
  opendir: opendirSync,
  readlink: entries.readlinkSync,
  rename: entries.renameSync,
  rm: rmSync,
  rmdir: rmdirSync,
  stat: entries.statSync,
  symlink: entries.symlinkSync,
  truncate: truncateSync,
  unlink: entries.unlinkSync,
  utimes: entries.utimesSync,
}

export const loadCopy = () => require('./copy') as typeof import('./copy')

export function globSync(patterns: unknown, options?: object) {
  return (require('./glob') as typeof import('./glob')).globSync(patterns, options)
}
