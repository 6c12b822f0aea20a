// Numbers and times, which English and Chinese write much alike.

export function count(value: number): string {
  return value.toLocaleString('en-US')
}

export function bytes(size: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(size, 1)) / 3))
  const amount = (size / 1000 ** power).toLocaleString('en-US', { maximumSignificantDigits: 3 })
  return `${amount} ${['B', 'KB', 'MB', 'GB'][power]}`
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`
}

/** The time of day, with the date unless that is today. */
export function clock(ms: number, locale: string): string {
  const date = new Date(ms)
  const day =
    date.toDateString() === new Date().toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const)
  return date.toLocaleString(locale, { ...day, hour: '2-digit', minute: '2-digit' })
}
