// The parts of Intl that Node formats.
const [from, to] = [new Date('2024-02-10T08:00:00Z'), new Date('2024-03-01T20:30:00Z')]
const utc = { timeZone: 'UTC' }
const failureOf = (work) => {
  try {
    return work()
  } catch (error) {
    return `${error.name}: ${error.message}`
  }
}

const regions = new Intl.DisplayNames(new Intl.Locale('zh'), { type: 'region' })
console.log(regions.of('DE'), regions.resolvedOptions(), String(regions), Intl.DisplayNames.name)
console.log(failureOf(() => new Intl.DisplayNames('en')))
console.log(failureOf(() => regions.of('nowhere')))
console.log(new Intl.DurationFormat('en', { style: 'long' }).format({ hours: 1, minutes: 46 }))
console.log(Intl.supportedValuesOf('timeZone').includes('Asia/Shanghai'))

console.log(new Intl.DateTimeFormat('en', { ...utc, dateStyle: 'medium' }).formatRange(from, to))
console.log(new Intl.DateTimeFormat('en-GB', utc).formatRangeToParts(from, to).length)
console.log(new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' }).formatRange(3, 5n))

const lunar = new Intl.DateTimeFormat('zh-CN-u-ca-chinese', { ...utc, dateStyle: 'long' })
console.log([from, to].map(lunar.format), lunar.formatToParts(from), lunar.resolvedOptions())
console.log(lunar instanceof Intl.DateTimeFormat, lunar.formatRange(from, to))
console.log(from.toLocaleDateString('th', utc), from.toLocaleString('ja-u-ca-japanese', utc))
console.log(from.toLocaleTimeString('en', { ...utc, hour: 'numeric', dayPeriod: 'long' }))
console.log(from.toLocaleDateString('en', { ...utc, year: 'numeric', day: 'numeric' }))
console.log((2.5).toLocaleString('ru', { style: 'unit', unit: 'megabyte' }))
console.log(failureOf(() => from.toLocaleDateString('th', { month: 'wide' })))
