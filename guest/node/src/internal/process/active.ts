// What `process.getActiveResourcesInfo` lists.

/** Timers and children that keep the program alive, each with Node's name for its kind. */
export const activeResources = new Map<object, string>()

export function setActive(resource: object, kind: string, isActive: boolean): void {
  if (isActive) activeResources.set(resource, kind)
  else activeResources.delete(resource)
}
