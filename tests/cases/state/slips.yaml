- name: an edited cell uses its corrected function above the declaration
  cells:
    - code: const shown = format(1.5); function format(n) { return n.toFixed(0) }; shown
      value: "2"
    - code: const shown = format(1.5); function format(n) { return n.toFixed(2) }; shown
      isEdit: true
      value: "1.50"
      logs: []

- name: a new cell that uses a function above its replacement is warned
  cells:
    - code: function rate() { return 1 }
    - code: const used = rate(); function rate() { return 2 }; [used, rate()]
      value: [1, 2]
      logs_has: [above the new declaration of rate gets the earlier one]

- name: the warning also comes when the use is through another function
  cells:
    - code: function rate() { return 1 }
    - code: function main() { return rate() }; const used = main(); function rate() { return 2 }; used
      value: 1
      logs_has: [above the new declaration of rate gets the earlier one]

- name: a cell in a Markdown fence is refused
  cells:
    - code: "```ts\nconst fenced = 1\n```"
      error_has: [PTC-C001, Markdown fence, "state: unchanged"]

- name: an uncaught error shows its own properties
  cells:
    - code: "throw Object.assign(new Error('request failed'), { status: 400 + 4 })"
      error_has: [request failed, "404"]

- name: a let that keeps its value is warned of, if the cell also assigns it
  cells:
    - { code: "let best; for (const n of [5, 9]) if (!(n < best)) best = n; best", value: 9, logs: [] }
    - { code: "let best; best", value: 9, logs: [] }
    - { code: "let best; for (const n of [1, 2]) if (!(n < best)) best = n", logs_has: ["`let best` keeps its earlier value"] }
