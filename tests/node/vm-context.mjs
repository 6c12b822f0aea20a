import vm from 'node:vm'

const seen = []
const context = vm.createContext({ count: 1, list: [1], note: (value) => seen.push(value) })
const run = (code, options) => {
  try {
    return vm.runInContext(code, context, options)
  } catch (error) {
    return error.code ?? error.name
  }
}

console.log(vm.isContext(context), vm.isContext({}))
run(
  'var name = "a"; let hidden = 2; function step() { return ++count } list.push(Math.max(2, 3)); note(name)',
)
console.log(context.name, context.hidden, context.list, seen)
console.log(context.step(), context.count, run('hidden + count'))
context.count = 10
context.added = 'later'
console.log(run('added + count'), run('missing'), run('typeof process'))
delete context.added
run('delete list')
console.log(run('typeof added'), Object.keys(context).sort())
console.log(new vm.Script('count * 2').runInContext(context), run('for (;;);', { timeout: 20 }))
try {
  vm.runInContext('1', {})
} catch (error) {
  console.log(error.message)
}

{
  const out = []
  const sandbox = { console: { log: (value) => out.push(value) }, out, twice: (n) => 2 * n }
  console.log(
    vm.runInNewContext('console.log("a"); out.push(1); var most = Math.max(1, twice(2)); most', sandbox),
  )
  console.log(out, sandbox.most, sandbox.out === out)
}

{
  const counter = { n: 0, gone: 1, add: () => counter.n++ }
  vm.runInNewContext('add(); add(); delete globalThis.gone', counter)
  console.log(counter, vm.runInNewContext('one()', Object.freeze({ one: () => 1 })))
  console.log(
    vm.runInNewContext(
      'five()',
      new (class {
        five() {
          return 5
        }
      })(),
    ),
  )
}
