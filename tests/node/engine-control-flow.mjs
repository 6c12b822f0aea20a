// Seeded functions of each kind, whose exceptions and jumps pass through loops and `finally` blocks.

import { batches, below, pick, some } from '../common/fuzzing.mjs'

let serial = 0
function statement(depth, place) {
  const n = ++serial
  const block = (inner = place) => `{ ${some(2, () => statement(depth - 1, inner)).join(' ')} note(${n}) }`
  const loop = { ...place, labels: [...place.labels, `l${n}`] }
  const jumps = [
    `return ${n}`,
    `throw ${n}`,
    ...place.labels.flatMap((to) => [`break ${to}`, `continue ${to}`]),
  ]
  const simple = [
    () => `if (flip()) ${pick(jumps)};`,
    () => `if (flip()) ${pick(jumps)};`,
    () => `try { null.x } catch { note(${n}) }`,
    () => `later(${n});`,
    ...(place.awaits ? [() => `note(await later(${n}));`] : []),
    ...(place.yields ? [() => `note(yield ${n});`, () => `yield* counted(${n});`] : []),
  ]
  const nested = [
    () => `try ${block()} finally ${block()}`,
    () => `try ${block()} catch (e) { note(e); ${block()} } finally ${block()}`,
    () => `try { ${block()} throw ${n} } catch (e) { ${block()} throw e } finally ${block()}`,
    () => `try ${block()} catch (e) { note(e); ${block()} }`,
    () => `l${n}: for (let i = 0; i < 2; i++) ${block(loop)}`,
    () => `l${n}: for ${place.awaits ? pick(['', 'await']) : ''} (const x of counted(${n})) ${block(loop)}`,
  ]
  return pick(depth > 0 && below(4) > 0 ? nested : simple)()
}

function program() {
  const place = { labels: [], awaits: below(2) > 0, yields: below(2) > 0 }
  const body = `${statement(3, place)} ${statement(3, place)}`
  return {
    source: `${place.awaits ? 'async ' : ''}function${place.yields ? '*' : ''} (note, flip, later, counted) { ${body} }`,
    flips: below(1 << 20),
    resumes: place.yields ? ['next', ...some(6, () => pick(['next', 'next', 'return', 'throw']))] : undefined,
  }
}

async function trace({ source, flips, resumes }) {
  const notes = []
  const note = (value) => notes.push(value?.name ?? value)
  let flipped = 0
  const flip = () => (flips >> (flipped++ % 20)) & 1
  function* counted(n) {
    try {
      yield* [1, 2]
    } finally {
      note(`closed ${n}`)
    }
  }
  const attempt = async (step) => {
    try {
      notes.push(await step())
    } catch (error) {
      note(`threw ${error?.name ?? error}`)
    }
  }
  const start = () => new Function(`return ${source}`)()(note, flip, async (n) => n, counted)
  if (!resumes) await attempt(start)
  const generator = resumes && start()
  for (const method of resumes ?? []) await attempt(() => generator[method](method))
  return notes
}

// Two at once, so that one's exception could reach the other.
await batches(
  Number(process.env.BATCHES ?? 16),
  () => [program(), program()],
  (pair) => Promise.all(pair.map(trace)),
)
