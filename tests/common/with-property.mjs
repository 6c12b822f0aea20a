/** Runs `action` with a property replaced, and puts the old one back before anything is printed. */
export function withProperty(object, key, descriptor, action) {
  const original = Object.getOwnPropertyDescriptor(object, key)
  Object.defineProperty(object, key, { configurable: true, ...descriptor })
  try {
    return action()
  } finally {
    if (original) Object.defineProperty(object, key, original)
    else delete object[key]
  }
}
