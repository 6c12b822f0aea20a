// For scripts that run seeded programs, and must print what Node prints.

let state = 1
export const below = (count) => {
  state = (Math.imul(state, 1103515245) + 12345) | 0
  return (state >>> 8) % count
}
export const pick = (choices) => choices[below(choices.length)]
export const some = (most, make) => Array.from({ length: below(most + 1) }, make)
const outcome = async (run) => {
  try {
    return JSON.stringify(await run(), (_, value) =>
      typeof value === 'number' ? `${Object.is(value, -0) ? '-' : ''}${value}` : (value ?? `${value}`),
    )
  } catch (error) {
    return error.name
  }
}

/** Prints a digest of each batch's results. With SHOW_EACH set, it prints every input and result too. */
export async function batches(count, make, run) {
  for (let batch = 0; batch < count; batch++) {
    let digest = 0
    for (let round = 0; round < 25; round++) {
      const input = make()
      const result = await outcome(() => run(input))
      if (process.env.SHOW_EACH) console.log(JSON.stringify(input), result)
      for (const letter of result) digest = (Math.imul(digest, 31) + letter.codePointAt(0)) | 0
    }
    console.log(batch, digest)
  }
}
