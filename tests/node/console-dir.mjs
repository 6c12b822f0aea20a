const tree = { b: { c: { d: { e: 1 } } }, a: 's' }
console.dir('quoted %s')
console.dir()
for (const options of [undefined, { depth: 0 }, { depth: null }, { sorted: true }, { colors: true }]) {
  console.dir(tree, options)
}
console.dir([1], { showHidden: true })

class Custom {
  n = 1;
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return 'custom'
  }
}
console.dir(new Custom())
console.dir(new Custom(), { customInspect: true })
console.log(new Custom())
console.dirxml(tree, 'next')
