// Stands in for `node:test`: tests run one after another, and a failure is an unhandled rejection.
const assert = require('node:assert')
const { mustCall } = require('./index')

let queue = new Promise((resolve) => setImmediate(resolve))

async function run(args) {
  const options = args.find((argument) => typeof argument === 'object')
  const body = args.find((argument) => typeof argument === 'function')
  if (!body || options?.skip || options?.todo) return
  const cleanUps = []
  const context = { assert, test: (...inner) => run(inner), after: (cleanUp) => cleanUps.push(cleanUp) }
  if (body.length < 2) await body(context)
  else await new Promise((resolve, reject) => body(context, (error) => (error ? reject(error) : resolve())))
  for (const cleanUp of cleanUps) await cleanUp()
}

function test(...args) {
  // Later tests still run, and the report has the place of each failure.
  const report = (error) => void Promise.reject(error?.stack ?? error)
  queue = queue.then(() => run(args)).then(mustCall(), report)
  return queue
}

function describe(...args) {
  if (!args.some((argument) => argument?.skip)) args.at(-1)()
}

module.exports = Object.assign(test, { test, it: test, describe, suite: describe })
