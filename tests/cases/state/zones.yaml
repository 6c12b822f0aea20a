- name: a date's text has the right offset in the hours around a change of clocks
  cells:
    - code: |
        process.env.TZ = 'America/New_York';
        ['2024-03-10T07:30Z', '2024-11-03T08:00Z'].map(time => new Date(time).toTimeString().slice(0, 17))
      value: ["03:30:00 GMT-0400", "03:00:00 GMT-0500"]

- name: a POSIX time zone is followed
  cells:
    - { code: "process.env.TZ = 'CST-8'; new Date(0).getHours()", value: 8 }
