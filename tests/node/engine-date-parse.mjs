const absolute = [
  '2024',
  '2024-03',
  '2024-03-09',
  '2024-03-09T14:05Z',
  '2024-03-09T14:05:00.123456Z',
  '2024-03-09T14:05:00+08:00',
  '2024-03-09T14:05:00+0800',
  '2024-03-09t14:05:00z',
  '2024-03-09T24:00:00Z',
  '2024-03-09 14:05:00Z',
  '2024-03-09 14:05:00 UTC',
  '2024-03-09 14:05:00 +0100',
  '2024-02-30',
  '+012024-03-09T00:00:00Z',
  '-000001-01-01T00:00:00Z',
  'Sat, 09 Mar 2024 14:05:00 GMT',
  'Sat Mar 09 2024 14:05:00 GMT+0800 (China Standard Time)',
  'Sat Mar 9 14:05:00 2024 -0700',
  '9 March 2024 2:05 PM EST',
  'March 9, 2024 12:00 AM PDT',
  'Saturday, 09-Mar-24 14:05:00 GMT',
  '',
  'soon',
  '2024-13-01',
  '2024-03-32',
  '2024-03-09T25:00:00Z',
  '13/13/2024',
  '1709993100000',
  '+275760-09-13T00:00:00.001Z',
]
for (const text of absolute) console.log(JSON.stringify(text), new Date(text).toJSON())

// Local spellings are read back through local fields, so the zone cancels out.
const local = [
  '2024-06-09T14:05',
  '2024-06-09 14:05:00',
  '2024-06-09 14:05:00.5',
  '2024-6-9',
  '2024/06/09',
  '2024.06.09',
  '6/9/2024',
  '6/9/24',
  '6/9/99',
  '06-09-2024',
  '6/9/2024, 2:05:00 PM',
  'June 9, 2024',
  'Jun 9 2024 14:05',
  '9 Jun 2024',
  '9-Jun-2024',
  'June 2024',
  'Sunday, June 9, 2024',
  'Sept 9, 2024',
  'June 9th, 2024',
  '  june 9 2024  ',
]
for (const text of local) {
  const d = new Date(text)
  const fields = [
    d.getFullYear(),
    d.getMonth(),
    d.getDate(),
    d.getHours(),
    d.getMinutes(),
    d.getMilliseconds(),
  ]
  console.log(JSON.stringify(text), fields.join())
}

console.log(Date.parse('20246-01-10 02:30'), Date.parse('20246-07-10 02:30'))
