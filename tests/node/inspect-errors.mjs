import { inspect } from 'node:util'

const show = (...values) => {
  for (const value of values) console.log(inspect(value))
}
const framed = (error) => {
  error.stack = `${error.name}: ${error.message}\n    at work (job.js:1:2)`
  return error
}
const bare = (error) => {
  error.stack = `${error.name}: ${error.message}`
  return error
}

class HttpError extends Error {
  status = 404
}
class NamedError extends Error {
  name = 'Named'
}

for (const fix of [framed, bare]) {
  show(fix(new Error('plain')), fix(new TypeError('two\nlines')))
  show(fix(new HttpError('missing')), fix(new NamedError('renamed')))
  show(fix(Object.assign(new Error('coded'), { code: 'E_CODE', detail: { a: [1] } })))
  show(fix(new Error('outer', { cause: bare(new RangeError('inner')) })))
  show(fix(new Error('outer', { cause: 'text' })), fix(new Error('outer', { cause: undefined })))
  show(fix(new AggregateError([bare(new Error('a')), 2], 'many')))
  show({ nested: { error: fix(new Error('deep')) } }, [fix(new Error('item'))])
  const loop = fix(new Error('loop'))
  loop.cause = loop
  show(loop)
}
show(Object.assign(new Error('no stack'), { stack: '' }))
