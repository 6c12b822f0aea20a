for (const label of [undefined, 'default', 'a', 'a', 1, '1', '__proto__', '']) console.count(label)
console.countReset('a')
console.count('a')
console.count()
console.countReset()
const { count } = console
count()
