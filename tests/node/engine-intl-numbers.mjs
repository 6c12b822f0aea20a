const locales = ['en-US', 'en-GB', 'zh-CN', 'de-DE', 'fr-FR', 'ja-JP']
const show = (...values) => console.log(JSON.stringify(values))
const numbers = [0, -0.5, 1, 2.5, 1234.567, -98765432.1, 1.5e12]
const styles = [
  {},
  { useGrouping: false },
  { minimumFractionDigits: 2 },
  { maximumFractionDigits: 0 },
  { maximumSignificantDigits: 3 },
  { minimumIntegerDigits: 3 },
  { signDisplay: 'always' },
  { maximumFractionDigits: 0, roundingMode: 'halfEven' },
  { style: 'percent' },
  { style: 'percent', minimumFractionDigits: 1 },
  ...['USD', 'EUR', 'GBP', 'CNY', 'JPY'].map((currency) => ({ style: 'currency', currency })),
  { style: 'currency', currency: 'USD', currencyDisplay: 'code' },
  { style: 'currency', currency: 'USD', currencyDisplay: 'name' },
  { style: 'currency', currency: 'USD', currencySign: 'accounting' },
  { style: 'unit', unit: 'megabyte' },
  { style: 'unit', unit: 'kilometer-per-hour' },
  { style: 'unit', unit: 'hour', unitDisplay: 'long' },
  { notation: 'compact' },
  { notation: 'compact', compactDisplay: 'long' },
  { notation: 'scientific' },
]

for (const locale of locales) {
  for (const options of styles)
    show(locale, options, numbers.map(new Intl.NumberFormat(locale, options).format))
  show([1234.5, 10n ** 20n, Number.NaN, -1 / 0].map((n) => n.toLocaleString(locale)))
  show(new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' }).formatToParts(-1234.5))
}
for (const options of [{ style: 'currency' }, { style: 'other' }, { maximumFractionDigits: 101 }]) {
  try {
    show(new Intl.NumberFormat('en-US', options).format(1))
  } catch (error) {
    show(error.name)
  }
}
for (const locale of ['en', 'en-GB', 'de', 'fr', 'zh']) {
  for (const unit of ['kilometer', 'kilogram', 'liter', 'pound', 'mile', 'hour']) {
    const widths = ['long', 'short', 'narrow']
    show(
      locale,
      widths.map((unitDisplay) => (2).toLocaleString(locale, { style: 'unit', unit, unitDisplay })),
    )
  }
}
