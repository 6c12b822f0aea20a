import { posix } from '../internal/path/flavours'

export = posix
