// Kept out of the base image, which does not know its platform.

import { hostPath } from './internal/path/flavours'

export = hostPath()
