// Seeded programs. Each batch prints a digest of its results, which must be Node's.

import { batches, below, pick, some } from '../common/fuzzing.mjs'

const words = (text) => text.split(' ')
const ATOMS = words(
  'a b c v kept a b 0 1 2 -1 0.5 2147483647 "" "1" "x" null undefined true NaN this.n o.n list.length',
)
const OPERATORS = words('+ - * / % & | ^ << >> >>> < <= > >= == != === !== && || ?? , + === <')
const place = (depth) => pick(['a', 'b', 'c', 'v', 'kept', 'o.n', 'this.n', `list[${expression(depth)} & 3]`])
function expression(depth) {
  if (depth <= 0) return pick(ATOMS)
  const inner = () => expression(depth - 1 - below(2))
  return `(${pick([
    () => `${inner()} ${pick(OPERATORS)} ${inner()}`,
    () => `${inner()} ${pick(OPERATORS)} ${inner()}`,
    () => `${place(depth - 2)} ${pick(words('= = += -= *= |= &&= ||= ??='))} ${inner()}`,
    () => pick([`${place(depth - 2)}++`, `--${place(depth - 2)}`]),
    () => `${pick(['!', '- ', '+ ', '~', 'typeof '])}${inner()}`,
    () => `${inner()} ? ${inner()} : ${inner()}`,
    () => `${pick(['note', 'o.add', 'Math.max', 'Math.floor'])}(${inner()}, ${inner()})`,
    () =>
      pick([
        `[${inner()}, ${inner()}][1]`,
        `{ p: ${inner()}, q: ${inner()} }.p`,
        `\`\${${inner()}}-\${${inner()}}\``,
      ]),
    () => `([a, o.n = ${inner()}] = [${inner()}])[0]`,
  ])()})`
}
function statement(depth, isInLoop) {
  const block = (loops = isInLoop) => `{ ${some(3, () => statement(depth - 1, loops)).join(' ')} }`
  const simple = [
    () => `${expression(3)};`,
    () => `note(${expression(3)});`,
    () => `if (${expression(2)}) ${isInLoop ? pick(['break', 'continue']) : 'note(0)'};`,
  ]
  const nested = [
    () => `if (${expression(3)}) ${block()} else ${block()}`,
    () => `for (let i = 0; i < 2; i++) ${block(true)}`,
    () => `for (${pick(['b', 'let a', 'var v'])} of [${expression(1)}, 2]) ${block(true)}`,
    () => `for (c in { k: 1, l: 2 }) ${block(true)}`,
    () =>
      `try { ${block()} if (${expression(1)}) ${pick(['throw', 'return'])} ${expression(1)} } catch (a) ${block()} finally ${block()}`,
    () => `switch (${expression(1)}) { case ${expression(1)}: ${block()} break; default: ${block()} }`,
  ]
  return pick(depth > 0 ? [...simple, ...nested] : simple)()
}
const program = () => `
  let c = 3, kept = 4; var v
  const list = [1, 2, 3, 4], o = { n: 5, add(x, y) { return this.n + x + y } }, note = (x) => (notes.push(x), kept = x);
  ${some(4, () => statement(2, false)).join('\n')}
  return [a, b, c, v, kept, list, o.n, this.n]`
await batches(24, program, (body) => {
  const notes = []
  return [new Function('a', 'b', 'notes', body).call({ n: 6 }, 1, '2', notes), notes]
})
