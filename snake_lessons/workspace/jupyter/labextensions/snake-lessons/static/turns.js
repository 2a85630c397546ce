// One write at a time. JupyterLab would take the first of two for another program's change, and ask
// the student which version to throw away.

let last = Promise.resolve();
const known = new WeakSet();

export function inTurn(task) {
  const result = last.then(task);
  last = result.catch(() => {});
  return result;
}

export function saveInTurn(context) {
  if (known.has(context)) return;
  known.add(context);
  const save = context.save.bind(context);
  let waiting = null; // it will write the newest text, so autosaves need not pile up behind it
  function begin() {
    waiting = null;
    return save();
  }
  context.save = () => (waiting ??= inTurn(begin));
}
