import { types } from '../internal/util/types'

export = types
