import { win32 } from '../internal/path/flavours'

export = win32
