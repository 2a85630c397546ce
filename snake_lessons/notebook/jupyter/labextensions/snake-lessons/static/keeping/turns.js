// One write at a time, so that no save comes between another's reading and its writing.

let last = Promise.resolve();

// Only a page on https, or on this computer, can make the other tabs wait too.
export function inTurn(task) {
  const result = last.then(() => globalThis.navigator?.locks?.request("snake-lessons", task) ?? task());
  last = result.catch(() => {});
  return result;
}
