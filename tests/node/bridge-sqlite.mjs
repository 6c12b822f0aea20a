import { DatabaseSync } from 'node:sqlite'

const database = new DatabaseSync('test.db')
database.exec('create table items (id integer primary key, name text unique, data blob, size real)')
const insert = database.prepare('insert into items (name, data, size) values (:name, :data, :size)')
console.log(insert.run({ name: 'é', data: Buffer.from([1, 2]), size: 1.5 }))
console.log(insert.run({ name: 'b', data: null, size: 2 }))
console.log(database.prepare('select * from items').all())
for (const row of database.prepare('select name from items order by name').iterate()) console.log(row.name)

const large = database.prepare('select ? + 1 as n')
large.setReadBigInts(true)
console.log(large.get(2n ** 60n))

const count = database.prepare('select count(*) as n from items')
database.function('scaled', (size) => size * count.get().n)
database.aggregate('joined', { start: '', step: (all, name) => all + name })
console.log(database.prepare('select sum(scaled(size)) as size, joined(name) as names from items').get())

const mine = new RangeError('from a function')
database.function('fail', () => {
  throw mine
})
for (const sql of ['select fail()', "insert into items (name) values ('b')", 'nonsense']) {
  try {
    database.exec(sql)
  } catch (error) {
    console.log(error === mine, error.message, { ...error })
  }
}

class Store extends DatabaseSync {
  #reads = 0
  value(sql) {
    this.#reads++
    return [Object.values(this.prepare(sql).get())[0], this.#reads]
  }
}
const store = new Store('test.db', { readOnly: true })
console.log(store.value('select max(id) from items'), store instanceof Store, store instanceof DatabaseSync)
store.close()
database.close()
console.log(database.isOpen)
