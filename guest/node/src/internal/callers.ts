/** The frames of the stack above the call of `callee`, the nearest first. */
export function callersOf(callee: object, limit: number): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error
  Object.assign(Error, { prepareStackTrace: (_: unknown, sites: unknown) => sites, stackTraceLimit: limit })
  try {
    const trace = { stack: [] }
    Error.captureStackTrace(trace, callee as () => void)
    return trace.stack
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit })
  }
}
