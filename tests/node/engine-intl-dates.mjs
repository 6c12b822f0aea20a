const locales = ['en-US', 'en-GB', 'zh-CN', 'de-DE', 'fr-FR', 'ja-JP']
const show = (...values) => console.log(JSON.stringify(values))
const dates = [new Date('2024-03-09T14:05:07.089Z'), new Date('2023-07-01T00:00:00Z')]
const styles = [
  {},
  ...['full', 'long', 'medium', 'short'].map((dateStyle) => ({ dateStyle })),
  { timeStyle: 'short' },
  { timeStyle: 'medium' },
  { dateStyle: 'medium', timeStyle: 'short' },
  { year: 'numeric', month: '2-digit', day: '2-digit' },
  { weekday: 'long', year: 'numeric', month: 'long', day: 'numeric' },
  { month: 'short', day: 'numeric' },
  { year: 'numeric', month: 'long' },
  { month: 'long' },
  { weekday: 'short' },
  { hour: '2-digit', minute: '2-digit', hour12: false },
  { hour: 'numeric', minute: '2-digit', hour12: true },
]

for (const locale of locales) {
  for (const options of styles) {
    show(locale, options, dates.map(new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' }).format))
  }
  for (const timeZone of ['UTC', 'Asia/Shanghai', 'America/New_York', 'Europe/Berlin', 'Asia/Kolkata']) {
    for (const method of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString']) {
      show(
        locale,
        timeZone,
        dates.map((date) => date[method](locale, { timeZone })),
      )
    }
  }
  show(new Intl.DateTimeFormat(locale, { timeZone: 'UTC' }).formatToParts(dates[0]))
}
for (const timeZoneName of ['short', 'long', 'longOffset']) {
  show(dates.map((date) => date.toLocaleTimeString('en-US', { timeZone: 'America/New_York', timeZoneName })))
}
show(dates[0].toLocaleDateString('en-US', { timeZone: 'UTC', timeZoneName: 'short' }))
show(dates[0].toLocaleString('default', { timeZone: 'UTC', month: 'long' }))
try {
  show(dates[0].toLocaleString('en-US', { timeZone: 'Mars/Olympus' }))
} catch (error) {
  show(error.name)
}

const CONVENTIONS = [
  { dateStyle: 'full' },
  { timeStyle: 'full' },
  { timeStyle: 'short' },
  { dateStyle: 'full', timeStyle: 'long' },
  { weekday: 'short', month: 'short', day: 'numeric' },
  { hour12: false },
  { timeZoneName: 'long' },
  { hour: 'numeric', minute: '2-digit', timeZoneName: 'short' },
]
for (const locale of ['zh-TW', 'zh-HK', 'ja', 'ko', 'es']) {
  for (const options of CONVENTIONS) {
    show(new Date('2024-03-05T14:07:09Z').toLocaleString(locale, { ...options, timeZone: 'Asia/Shanghai' }))
  }
}
